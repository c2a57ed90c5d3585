// What a tracker said of one person.
#pragma once

#include <string>

#include "posebake/core/point_tracks.hpp"
#include "posebake/core/recording.hpp"

namespace posebake {

/// Every stage reads these, and none changes them.
struct Observations {
  std::string person;
  SourceTraits traits;
  PointTracks points;
  Orientations orientations;
};

}  // namespace posebake
