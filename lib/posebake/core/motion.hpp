// Skeletal animation on the Humanoid bones.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "posebake/core/channels.hpp"
#include "posebake/core/contact.hpp"
#include "posebake/core/timeline.hpp"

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

/// What holds for all frames of a motion.
struct MotionHeader {
  Skeleton skeleton;
  double fps = 30;
  Timeline timeline;
  /// Where the skeleton has no fingers: one rotation for each finger bone, which holds for the whole take.
  /// Empty leaves a rig's fingers as they rest.
  std::vector<Quat> held_fingers;
  /// For a loop: how far each round lies from the one before. Its first frame follows its last.
  std::optional<Vec3> loop_shift;
  /// The name of each channel of `expression`: the source's own, until the face is put on a target.
  std::vector<std::string> expression_names;
  /// The format of the file from which the face came as it is. Empty for a tracker's.
  std::string face_format;
};

/// What a motion has for each frame. A channel that it does not use is empty.
struct MotionChannels {
  std::vector<Vec3> hips;            ///< World position.
  Channels<Quat> rotation;           ///< By frame and Bone, relative to the parent. Identity is the T-pose.
  std::vector<Footprint> root_path;  ///< The part of the travel and the heading that a root bone carries.
  Channels<float> expression;        ///< By frame and expression. A weight of 0 is at rest, and 1 is full.
  std::vector<Quat> gaze;            ///< The turn of the eyes against the head. Identity looks ahead.
};

/// Calls `visit` with each channel of `to` and the same one of `from`. This does not compile while it leaves
/// a channel out, so whatever is built on it cannot drop one.
template <class Visit>
void for_each_channel(MotionChannels& to, const MotionChannels& from, const Visit& visit) {
  auto& [hips, rotation, root_path, expression, gaze] = to;
  visit(hips, from.hips);
  visit(rotation, from.rotation);
  visit(root_path, from.root_path);
  visit(expression, from.expression);
  visit(gaze, from.gaze);
}

struct Motion : MotionHeader, MotionChannels {
  Motion() = default;
  /// It has no frames yet.
  explicit Motion(const MotionHeader& header) : MotionHeader(header) {}
  /// `count` frames of the rest pose.
  Motion(const Skeleton& rest, double rate, int count)
      : MotionHeader{rest, rate},
        MotionChannels{std::vector<Vec3>(count, rest.offset[Bone::Hips]),
                       Channels<Quat>(count, rest.bone_count(), Quat::Identity())} {}

  int frames() const { return size_of(hips); }
  /// The numbers that users know its frames by.
  Span numbers() const { return timeline.numbers({0, frames()}); }

  Contacts contacts;

  /// Every bone that has a rotation, in `rotation` or in `held_fingers`.
  std::span<const Bone> posed_bones() const { return held_fingers.empty() ? skeleton.bones() : kAllBones; }
  const Quat& local(int frame, Bone bone) const {
    return index_of(bone) < rotation.count() ? rotation(frame, bone)
                                             : held_fingers[index_of(bone) - kBodyBoneCount];
  }
};

}  // namespace posebake
