// From 2D keypoints to image landmarks, which have a depth.
#pragma once

#include "posebake/interpret/lens.hpp"

namespace posebake {

/// The body's keypoints in every `step`th row, each with the depth that `lens` takes. A row that lacks a hip
/// is missing. `clock` gives the times of the body's frames.
Grid<Vec3> with_depth(const Body& body, const JointMatch& match, const Lens& lens, const Recording& clock,
                      int step = 1);

}  // namespace posebake
