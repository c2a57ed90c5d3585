// How a body's points hang together.
#pragma once

#include <vector>

#include "posebake/core/point_tracks.hpp"

namespace posebake {

/// A point, and the nearest one towards the pelvis that is tracked.
struct Link {
  Point parent;
  Point child;
};

/// The pelvis, or the left hip in a layout without one.
Point root_point(const PointTracks& points);

/// A link to each point but the root, parents first.
std::vector<Link> point_tree(const PointTracks& points);

/// Those of the points that are one of `tops`, or hang from one.
std::vector<Point> branches(const PointTracks& points, const std::vector<Point>& tops);

/// The trunk's rough rotation, from the hips and shoulders.
Quat trunk_frame(const PointTracks& points, int frame);

}  // namespace posebake
