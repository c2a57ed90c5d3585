// How a capture's points hang together.
#pragma once

#include <vector>

#include "posebake/core/capture.hpp"

namespace posebake {

/// A point, and the nearest one towards the pelvis that the capture has.
struct Link {
  Point parent;
  Point child;
};

/// The pelvis, or the left hip in a layout without one.
Point root_point(const Capture& capture);

/// A link to each point but the root, parents first.
std::vector<Link> point_tree(const Capture& capture);

/// `top` and all of the capture's points that hang from it.
std::vector<Point> branch(const Capture& capture, Point top);

/// The trunk's rough rotation, from the hips and shoulders.
Quat trunk_frame(const Capture& capture, int frame);

}  // namespace posebake
