// Poses for fingers that nobody tracked.
#pragma once

#include <vector>

#include "posebake/core/motion.hpp"

namespace posebake {

/// The rotation of a finger's bone against its parent, from the T-pose. `closed` runs from 0 for a relaxed
/// hand to 1 for a fist. No joint bends by more than `most_bend` radians.
Quat finger_turn(Bone bone, float closed, float most_bend = kPi);

/// For Motion::held_fingers. `pose` is "relaxed", "flat" or "fist"; any other gives nothing.
std::vector<Quat> held_fingers(std::string_view pose);

/// Gives fingers that hold one pose a rotation in every frame.
void key_held_fingers(Motion& motion);

void drop_fingers(Motion& motion);

}  // namespace posebake
