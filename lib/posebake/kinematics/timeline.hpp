// Whole-motion edits: its rate, its range and its side.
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

/// Adds the frames of `next`, which has the same skeleton, moved by `shift`. A contact that lasts across the
/// seam becomes one.
void append(Motion& motion, const Motion& next, const Vec3& shift = Vec3::Zero());

void drop_fingers(Motion& motion);

}  // namespace posebake
