// Moves a motion in time, against its music.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// Holds the first pose for that long, to the nearest frame, or drops that much of the start if `seconds` is
/// negative. A loop keeps its length and starts elsewhere in its round. Throws if nothing is left.
[[nodiscard]] Motion delayed(const Motion& motion, double seconds);

}  // namespace posebake
