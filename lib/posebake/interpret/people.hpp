// From a recording's bodies to people on an even time grid.
#pragma once

#include <vector>

#include "posebake/core/notes.hpp"
#include "posebake/core/observations.hpp"

namespace posebake {

struct PeopleOptions {
  bool enabled = true;  ///< Off: every id is a person.
  float rejoin_s = 3;   ///< A body that returns within this, nearby and of the same size, is the same person.
  float flicker_s = 0.6F;  ///< One that is seen for less, beside someone who stays, is nobody.
};

struct Cast {
  /// Whoever is seen longest comes first. Each spans their own sightings, and has the first of their ids.
  std::vector<Observations> people;
  std::vector<std::vector<std::string>> ids;  ///< All of each person's.
};

/// Keeps only the sightings in the frames with these numbers. Those keep their numbers.
void crop(Recording& recording, Span numbers);

/// Throws if nobody is ever seen.
Cast find_people(Recording recording, const PeopleOptions& options, Notes& notes);

}  // namespace posebake
