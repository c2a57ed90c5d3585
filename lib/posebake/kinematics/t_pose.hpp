// A rig's T-pose, whatever pose it rests in.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

/// For each of kLimbs, the world axis about which it bends at rest; zero where that is unknown.
using Hinges = std::array<Vec3, 4>;

/// Whether the rest pose is one that a person could stand in. Some files lay every bone along one axis.
bool rests_naturally(const Rig& rig);

/// The rotation that stands a natural rest pose upright, facing +Z. It is a whole number of quarter
/// turns where it nearly is one, so that a rig keeps its own slight lean.
Quat uprighting(const Rig& rig);

/// Sets `rig.to_t_pose` and `rig.ankle_height`. A limb rolls so that it bends about the right axis,
/// where it rests well bent or `hinges` give that axis. A rig that was saved in mid-motion has its trunk,
/// head, hands and feet straightened too.
void find_t_pose(Rig& rig, const Hinges& hinges = {Vec3::Zero(), Vec3::Zero(), Vec3::Zero(), Vec3::Zero()});

/// The rig's Humanoid bones in the T-pose. A bone that it lacks has no length, except that every foot gets
/// toes.
Skeleton t_pose_skeleton(const Rig& rig);

/// The other way: a rig that rests as `skeleton` does. It has the bones for which `has` is true.
Rig rig_of(const Skeleton& skeleton, const PerBone<bool>& has = PerBone<bool>::filled(true));

}  // namespace posebake
