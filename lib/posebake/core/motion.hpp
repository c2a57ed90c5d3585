// Skeletal animation on the Humanoid bones.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "posebake/core/contact.hpp"

namespace posebake {

/// A T-pose that stands on Y = 0 and faces +Z: arms along X, palms down, legs straight.
struct Skeleton {
  bool has_fingers = false;
  /// From the parent's joint; for Hips, from the origin.
  PerBone<Vec3> offset = PerBone<Vec3>::filled(Vec3::Zero());
  /// From its joint to the end of a bone that has no next_of().
  PerBone<Vec3> tip = PerBone<Vec3>::filled(Vec3::Zero());

  bool operator==(const Skeleton&) const = default;

  int bone_count() const { return has_fingers ? kBoneCount : kBodyBoneCount; }
  std::span<const Bone> bones() const { return std::span(kAllBones).first(bone_count()); }

  Vec3 rest_position(Bone bone) const {
    return bone == Bone::Hips ? offset[bone] : Vec3(rest_position(parent_of(bone)) + offset[bone]);
  }

  /// Hip joint to knee to ankle, as the mean of both sides.
  float leg_length() const {
    float sum = 0;
    for (const Side side : kSides) {
      sum += offset[on(side, Bone::LeftLowerLeg)].norm() + offset[on(side, Bone::LeftFoot)].norm();
    }
    return sum / 2;
  }
};

/// A place on the floor, and a turn about Y in radians.
struct Footprint {
  Vec3 place = Vec3::Zero();
  float heading = 0;
};

struct Motion {
  Motion() = default;
  /// `count` frames of the rest pose.
  Motion(const Skeleton& rest, double rate, int count)
      : skeleton(rest),
        fps(rate),
        hips(count, rest.offset[Bone::Hips]),
        rotation(count, rest.bone_count(), Quat::Identity()) {}

  int frames() const { return size_of(hips); }

  Skeleton skeleton;
  double fps = 30;
  std::vector<Vec3> hips;  ///< World position.
  Grid<Quat> rotation;     ///< By frame and Bone, relative to the parent. Identity is the T-pose.
  Contacts contacts;
  /// Where the skeleton has no fingers: one rotation for each finger bone, which holds for the whole take.
  /// Empty leaves a rig's fingers as they rest.
  std::vector<Quat> held_fingers;

  /// For a loop: how far each round lies from the one before. Its first frame follows its last.
  std::optional<Vec3> loop_shift;
  /// Empty, or for each frame the part of the travel and the heading that a root bone carries.
  std::vector<Footprint> root_path;

  /// Every bone that has a rotation, in `rotation` or in `held_fingers`.
  std::span<const Bone> posed_bones() const { return held_fingers.empty() ? skeleton.bones() : kAllBones; }
  const Quat& local(int frame, Bone bone) const {
    return index_of(bone) < rotation.columns() ? rotation(frame, bone)
                                               : held_fingers[index_of(bone) - kBodyBoneCount];
  }
};

}  // namespace posebake
