// From points to rotations.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"
#include "posebake/fit/hold.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

/// The motion of the performer's skeleton, or of one with their proportions. The solver derives whatever the
/// layout lacks beyond hips, shoulders and limbs. `footing` is that of the planting which follows.
[[nodiscard]] Motion solve(const Performer& performer, const Footing& footing, SolveOptions options,
                           Notes& notes);

}  // namespace posebake
