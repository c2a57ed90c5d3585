// From points to rotations.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

/// The motion of a skeleton with the performer's proportions. The solver derives whatever the layout lacks
/// beyond hips, shoulders and limbs. `fade_s` is that of the planting which follows.
[[nodiscard]] Motion solve(const Performer& performer, const SolveOptions& options, float fade_s,
                           Notes& notes);

}  // namespace posebake
