// Puts the ankles where they belong, and keeps the body above the floor.
#pragma once

#include "posebake/kinematics/forward.hpp"

namespace posebake {

/// Bends the legs to reach `ankles`, after Kovar, Schreiner and Gleicher 2002. The pelvis gives way
/// smoothly, so that a knee never snaps straight. Feet keep their world rotation, and no sole goes
/// under Y = 0. A target out of reach is missed: a leg never stretches.
void plant_feet(Motion& motion, AnkleTracks ankles);

}  // namespace posebake
