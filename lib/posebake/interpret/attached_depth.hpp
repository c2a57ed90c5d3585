// The depths of the keypoints that the network does not see: those of the spine, the head, hands and feet.
#pragma once

#include "posebake/core/grid.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/point.hpp"

namespace posebake {

/// The camera faces the hips, which are at a distance of 1. `slopes` has the place of each keypoint's ray at
/// that distance, or NaN. `depths` has the limb joints' depths behind the hips, and the result has
/// everyone's.
PerPoint<float> with_attached_depths(const PerPoint<Vec3>& slopes, PerPoint<float> depths);

}  // namespace posebake
