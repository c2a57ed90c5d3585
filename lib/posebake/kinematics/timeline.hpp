// Whole-motion edits: its rate, its range, its side and its travel.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/spans.hpp"

namespace posebake {

/// The same duration at another rate, to the nearest frame. Both start at the same instant.
[[nodiscard]] Motion resampled(const Motion& motion, double fps);

/// Holds the first pose for `before` more frames, and the last for `after`.
void hold_ends(Motion& motion, int before, int after);

/// Gives fingers that hold one pose a rotation in every frame.
void key_held_fingers(Motion& motion);

/// Adds a first frame in which the skeleton stands at rest on the origin.
void prepend_t_pose(Motion& motion);

void crop(Motion& motion, Span range);

/// The mirror image: left and right change places, and so do +X and -X.
void mirror(Motion& motion);

/// Keeps the hips over the origin. Feet then move as on a treadmill, so no contact remains.
void remove_travel(Motion& motion);

void drop_fingers(Motion& motion);

}  // namespace posebake
