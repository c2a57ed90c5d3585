// Rotations on a skeleton as a dump, so that they take the same way as any tracker's joints.
#pragma once

#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {

/// A body with the skeleton_points() and the orientations of `motion`, which is seen in the dump's `frames`.
Body posed_body(std::string id, const Motion& motion, std::vector<int> frames);

/// The people of a motion file that is to be cleaned up.
Dump dump_of(const std::vector<MotionFile>& people);

}  // namespace posebake
