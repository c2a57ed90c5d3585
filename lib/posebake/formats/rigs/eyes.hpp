// The eye bones of a rig whose file does not say which they are, and the gaze that they show.
#pragma once

#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {

/// The two joints under `head` that are named as eyes. A rig with only one has none.
PerSide<int> eyes_by_name(const Rig& rig, int head);

/// As motion_from_nodes, with the gaze if the rig's eyes ever turn.
Motion motion_with_gaze(const Rig& rig, double fps, int frames,
                        const std::function<void(int, NodePose&)>& pose_at);

}  // namespace posebake
