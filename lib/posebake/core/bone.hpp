// The Humanoid bones, under Unity's names, parents first.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "posebake/core/side.hpp"

namespace posebake {

// clang-format off
enum class Bone : std::uint8_t {
  Hips, Spine, Chest, UpperChest, Neck, Head,
  LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand, LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes,
  RightShoulder, RightUpperArm, RightLowerArm, RightHand, RightUpperLeg, RightLowerLeg, RightFoot, RightToes,
  LeftThumbProximal, LeftThumbIntermediate, LeftThumbDistal,
  LeftIndexProximal, LeftIndexIntermediate, LeftIndexDistal,
  LeftMiddleProximal, LeftMiddleIntermediate, LeftMiddleDistal,
  LeftRingProximal, LeftRingIntermediate, LeftRingDistal,
  LeftLittleProximal, LeftLittleIntermediate, LeftLittleDistal,
  RightThumbProximal, RightThumbIntermediate, RightThumbDistal,
  RightIndexProximal, RightIndexIntermediate, RightIndexDistal,
  RightMiddleProximal, RightMiddleIntermediate, RightMiddleDistal,
  RightRingProximal, RightRingIntermediate, RightRingDistal,
  RightLittleProximal, RightLittleIntermediate, RightLittleDistal,
};
// clang-format on

inline constexpr int kBodyBoneCount = index_of(Bone::LeftThumbProximal);
inline constexpr int kBoneCount = index_of(Bone::RightLittleDistal) + 1;
inline constexpr int kFingerCount = 5;  ///< The thumb is finger 0.
inline constexpr int kFingerJoints = 3;

template <class T>
using PerBone = EnumArray<Bone, T, kBoneCount>;

constexpr bool is_finger(Bone bone) { return bone >= Bone::LeftThumbProximal; }

constexpr std::optional<Side> side_of(Bone bone) {
  if (bone < Bone::LeftShoulder) return std::nullopt;
  return bone < (is_finger(bone) ? Bone::RightThumbProximal : Bone::RightShoulder) ? Side::Left : Side::Right;
}

/// The same bone on `side`. Bones of the middle stay as they are.
constexpr Bone on(Side side, Bone bone) {
  const int stride = is_finger(bone) ? kFingerCount * kFingerJoints
                                     : index_of(Bone::RightShoulder) - index_of(Bone::LeftShoulder);
  const Side own = side_of(bone).value_or(side);
  return static_cast<Bone>(index_of(bone) + (index_of(side) - index_of(own)) * stride);
}

constexpr Bone mirrored(Bone bone) { return on(opposite(side_of(bone).value_or(Side::Left)), bone); }

constexpr Bone finger_bone(Side side, int finger, int joint) {
  return on(side, static_cast<Bone>(kBodyBoneCount + finger * kFingerJoints + joint));
}

inline constexpr auto kAllBones = [] {
  std::array<Bone, kBoneCount> bones{};
  for (int index = 0; index < kBoneCount; ++index) bones[index] = static_cast<Bone>(index);
  return bones;
}();

inline constexpr auto kBoneParents = [] {
  PerBone<Bone> parents{};
  for (int index = 1; index < kBoneCount; ++index) parents[kAllBones[index]] = kAllBones[index - 1];
  for (const Side side : kSides) {
    parents[on(side, Bone::LeftShoulder)] = Bone::UpperChest;
    parents[on(side, Bone::LeftUpperLeg)] = Bone::Hips;
    for (int finger = 0; finger < kFingerCount; ++finger) {
      parents[finger_bone(side, finger, 0)] = on(side, Bone::LeftHand);
    }
  }
  return parents;
}();

/// Hips is its own parent.
constexpr Bone parent_of(Bone bone) { return kBoneParents[bone]; }

/// The bone that carries on from the end of `bone`. A head, hand, toe or finger tip has none.
constexpr std::optional<Bone> next_of(Bone bone) {
  const int index = index_of(bone) + 1;
  if (index == kBoneCount || parent_of(kAllBones[index]) != bone) return std::nullopt;
  return kAllBones[index];
}

std::string name_of(Bone bone);
std::optional<Bone> bone_named(std::string_view name);

}  // namespace posebake
