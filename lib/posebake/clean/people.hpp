// From a recording's bodies to people on an even time grid.
#pragma once

#include <vector>

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct Cast {
  std::vector<Capture> people;  ///< Whoever is seen longest comes first. Each spans their own sightings.
  int frames = 0;               ///< Of the whole timeline.
};

/// Keeps only the source frames in `range`, and counts them from 0 again.
void crop(Recording& recording, Span range);

/// Throws if nobody is ever seen.
Cast find_people(Recording recording, Notes& notes);

}  // namespace posebake
