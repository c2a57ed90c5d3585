// The rotations of the well-known Unity reader for pos.txt, for people who must match it.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/motion.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

/// docs/method.md gives the formula. `rest` is the skeleton that it drives.
[[nodiscard]] Motion solve_classic(const Capture& capture, const Skeleton& rest,
                                   const ClassicOptions& options);

}  // namespace posebake
