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

/// What one person is called.
struct Identity {
  /// Tells whether `--person` and `--distrust` mean this person by that name.
  bool answers_to(std::string_view name) const {
    return name == label || std::ranges::find(ids, name) != ids.end();
  }

  std::vector<std::string> ids;  ///< The first is the one that names the person.
  std::string label = "1";       ///< What messages and previews call the person.
};

struct Cast {
  /// Whoever is seen longest comes first. Each spans their own sightings, and has the first of their ids.
  std::vector<Observations> people;
  std::vector<Identity> identities;
};

/// Keeps only the sightings in the frames with these numbers. Those keep their numbers.
void crop(Recording& recording, Span numbers);

/// Throws if nobody is ever seen.
Cast find_people(Recording recording, const PeopleOptions& options, Notes& notes);

}  // namespace posebake
