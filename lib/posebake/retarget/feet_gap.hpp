// The gap between the feet, on a rig with other hips and other shoes.
#pragma once

#include "posebake/kinematics/body_shape.hpp"

namespace posebake {

/// Where the performer's feet are side by side, swings the legs of `on_rig` until its feet are as far apart,
/// from edge to edge and to scale. The feet must be planted afterwards.
void keep_feet_gap(const Motion& performer, const BodyShape& shape, Motion& on_rig, Notes& notes);

}  // namespace posebake
