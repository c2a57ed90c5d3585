// VRM's names for the Humanoid bones.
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

}  // namespace posebake
