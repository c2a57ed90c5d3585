#pragma once

#include "posebake/core/recording.hpp"

namespace posebake {

/// Sets `traits.travel` and `traits.knows_height` from the axes along which the root never leaves zero.
void find_travel_traits(Recording& recording);

}  // namespace posebake
