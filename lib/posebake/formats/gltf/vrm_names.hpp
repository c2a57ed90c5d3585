// VRM's names for the Humanoid bones and the expressions.
#pragma once

#include "posebake/core/bone.hpp"

namespace posebake {

/// Unity's names with a small first letter. VRM 1.0 counts the thumb's joints from the metacarpal.
inline std::string vrm_name(Bone bone, bool version_1) {
  std::string name = name_of(bone);
  for (int joint = 0; version_1 && joint < 2; ++joint) {
    if (on(Side::Left, bone) != finger_bone(Side::Left, 0, joint)) continue;
    name.resize(name.find("Thumb"));
    name += joint == 0 ? "ThumbMetacarpal" : "ThumbProximal";
  }
  name[0] = static_cast<char>(name[0] - 'A' + 'a');
  return name;
}

struct VrmPreset {
  std::string_view name;
  std::string_view in_version_0;  ///< Empty where VRM 0.x has none.
};

inline constexpr std::array<VrmPreset, 18> kVrmPresets{{{"happy", "joy"},
                                                        {"angry", "angry"},
                                                        {"sad", "sorrow"},
                                                        {"relaxed", "fun"},
                                                        {"surprised", ""},
                                                        {"aa", "a"},
                                                        {"ih", "i"},
                                                        {"ou", "u"},
                                                        {"ee", "e"},
                                                        {"oh", "o"},
                                                        {"blink", "blink"},
                                                        {"blinkLeft", "blink_l"},
                                                        {"blinkRight", "blink_r"},
                                                        {"lookUp", "lookup"},
                                                        {"lookDown", "lookdown"},
                                                        {"lookLeft", "lookleft"},
                                                        {"lookRight", "lookright"},
                                                        {"neutral", "neutral"}}};

}  // namespace posebake
