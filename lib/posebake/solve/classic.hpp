// The rotations of the well-known Unity reader for pos.txt, for people who must match it.
#pragma once

#include "posebake/core/observations.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

/// docs/method.md gives the formula. The motion is on the T-pose skeleton of `rig`, which it drives.
[[nodiscard]] Motion solve_classic(const Observations& seen, const Rig& rig, const ClassicOptions& options);

}  // namespace posebake
