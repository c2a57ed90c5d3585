#include "posebake/core/bone.hpp"

namespace posebake {

std::string name_of(Bone bone) {
  constexpr std::array kBody{"Hips",     "Spine",    "Chest", "UpperChest", "Neck",     "Head", "Shoulder",
                             "UpperArm", "LowerArm", "Hand",  "UpperLeg",   "LowerLeg", "Foot", "Toes"};
  constexpr std::array kFingers{"Thumb", "Index", "Middle", "Ring", "Little"};
  constexpr std::array kJoints{"Proximal", "Intermediate", "Distal"};

  std::string name;
  if (const auto side = side_of(bone)) name = side == Side::Left ? "Left" : "Right";
  const int left = index_of(on(Side::Left, bone));
  if (!is_finger(bone)) return name + kBody[left];
  const int place = left - kBodyBoneCount;
  return name + kFingers[place / kFingerJoints] + kJoints[place % kFingerJoints];
}

std::optional<Bone> bone_named(std::string_view name) {
  static const auto names = [] {
    PerBone<std::string> all;
    for (const Bone bone : kAllBones) all[bone] = name_of(bone);
    return all;
  }();
  for (const Bone bone : kAllBones) {
    if (names[bone] == name) return bone;
  }
  return std::nullopt;
}

}  // namespace posebake
