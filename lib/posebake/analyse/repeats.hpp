// Frames that only repeat the one before, as in a video of 24 frames a second that was saved at 30.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/fit/first_guess.hpp"

namespace posebake {

/// The frames that are no repeats, each with the time at which it was really filmed. Empty where none
/// repeats. A pose that is held for longer than a few frames is no repeat.
std::vector<Exposure> find_exposures(const PointTracks& points, Notes& notes);

}  // namespace posebake
