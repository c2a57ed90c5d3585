// Forward kinematics.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// One frame in world terms. Only the bones that the skeleton has are set.
struct WorldPose {
  PerBone<Vec3> position;
  PerBone<Quat> rotation;

  /// Where `bone` ends: at the next joint, or at its tip.
  Vec3 end_of(const Skeleton& skeleton, Bone bone) const {
    const auto next = next_of(bone);
    return next ? position[*next] : Vec3(position[bone] + rotation[bone] * skeleton.tip[bone]);
  }
};

WorldPose world_pose(const Motion& motion, int frame);

/// One leg of a frame in world terms: cheaper than a whole pose.
struct LegPose {
  Vec3 hip;
  Vec3 knee;
  Vec3 ankle;
  Quat thigh;
  Quat shin;
  Quat foot;
};

LegPose leg_pose(const Motion& motion, int frame, Side side);

/// A world position for each side and frame.
using AnkleTracks = PerSide<std::vector<Vec3>>;

AnkleTracks ankle_tracks(const Motion& motion);

/// Turns one frame's world rotations, indexed by Bone, into local ones.
void make_local(std::span<Quat> rotations);

}  // namespace posebake
