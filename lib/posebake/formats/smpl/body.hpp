// SMPL's rotations on a typical skeleton. The licensed body model is not needed.
#pragma once

#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/smpl/parameters.hpp"

namespace posebake {

/// `up` is the file's up axis if the user has given it, and `usual_up` the one to take in a close case.
MotionFile smpl_motion(SmplParameters parameters, double fps, std::optional<Axis> up, Axis usual_up,
                       Notes& notes);

}  // namespace posebake
