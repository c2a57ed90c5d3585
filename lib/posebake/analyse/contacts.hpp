// What the body rests on. A contact is a part that bears weight and stays in one place.
#pragma once

#include "posebake/core/performer.hpp"
#include "posebake/fit/plant.hpp"

namespace posebake {

/// How firmly each hand and foot rests, and every contact of any part at any height. Nothing rests within
/// `cut_margin_frames` of a cut.
Footing find_footing(const Performer& performer, const FeetOptions& options, int cut_margin_frames = 0);

}  // namespace posebake
