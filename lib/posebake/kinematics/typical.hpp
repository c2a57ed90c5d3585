// The sizes of a typical adult, for what a source does not measure.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// With a leg of kTypicalLeg. The fingers have their offsets, but `has_fingers` is false.
Skeleton typical_skeleton();

}  // namespace posebake
