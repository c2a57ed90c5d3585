// From points to rotations.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

/// The motion of a skeleton with the performer's proportions. The capture has hips, shoulders and
/// limbs, and no gaps; the solver derives whatever else it lacks.
[[nodiscard]] Motion solve(const Capture& capture, const SolveOptions& options, Notes& notes);

}  // namespace posebake
