// Where a motion goes over the floor, and which way it faces.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// Radians about Y from +Z to where the hips face.
float heading_of(const Motion& motion, int frame);

/// The hips' path and heading without their sway. That of a loop closes too.
std::vector<Footprint> smooth_path(const Motion& motion);

/// Turns the motion about the vertical through the origin, and then moves it.
void place(Motion& motion, const Footprint& by);

/// Keeps the figure on the spot. Feet then move as on a treadmill, so no contact remains. With `keeps_sway`
/// only the smooth path is taken out.
void remove_travel(Motion& motion, bool keeps_sway);

}  // namespace posebake
