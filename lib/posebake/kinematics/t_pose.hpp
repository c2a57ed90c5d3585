// A rig's T-pose, whatever pose it rests in.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

/// Sets `rig.to_t_pose`, for a rig that rests upright on flat feet and faces +Z.
void find_t_pose(Rig& rig);

/// The rig's Humanoid bones in the T-pose. A bone that it lacks has no length, except that every foot gets
/// toes.
Skeleton t_pose_skeleton(const Rig& rig);

}  // namespace posebake
