// Forward kinematics.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/kinematics/limbs.hpp"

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
/// The same without the fingers.
WorldPose body_pose(const Motion& motion, int frame);

/// One limb of a frame in world terms, which is cheaper than a whole pose.
struct LimbPose {
  Vec3 root;    ///< The hip or the shoulder,
  Vec3 joint;   ///< the knee or the elbow,
  Vec3 end;     ///< and the ankle or the wrist.
  Quat parent;  ///< The rotation of the bone from which it hangs.
  Quat upper;
  Quat lower;
  Quat extremity;
};

LimbPose limb_pose(const Motion& motion, int frame, const Limb& limb);

/// Turns the world rotations of a skeleton's bones into local ones.
void make_local(Channels<Quat>& rotations);

/// A row for each bone, and a column for each of these frames.
Grid<Quat> world_rotations(const Motion& motion, Span frames);

}  // namespace posebake
