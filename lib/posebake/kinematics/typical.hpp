// The sizes of a typical adult, for what a source does not measure.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// With a leg of kTypicalLeg. The fingers have their offsets, but `has_fingers` is false.
Skeleton typical_skeleton();

/// Sets the fingers' offsets and tips to a typical hand's, in proportion to the leg.
void give_typical_fingers(Skeleton& skeleton);

}  // namespace posebake
