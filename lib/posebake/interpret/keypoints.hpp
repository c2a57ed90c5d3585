// Telling 2D keypoints from joints that have a depth.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// Whether the numbers alone show 2D keypoints: each third one is zero, or is a score beside pixels. The dump
/// is then flattened.
bool flatten_if_2d(Dump& dump);

/// Makes each joint's third number its score, unless it has one, and leaves it with a depth of zero. A joint
/// without any score is missing, wherever the tracker put it.
void flatten_keypoints(Dump& dump);

/// Drops the hands of 21 points, since nothing tells the depth of their fingers, and says so.
void drop_flat_hands(Dump& dump, const Layout& layout, Notes& notes);

}  // namespace posebake
