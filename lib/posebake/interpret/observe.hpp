// From a tracker's sightings to observations that carry their own error. What kind of tracker it was ends
// here.
#pragma once

#include "posebake/core/observations.hpp"

namespace posebake {

/// `samples` have a row for each frame of the even grid.
Observations observe(Samples samples, const Recording& recording);

}  // namespace posebake
