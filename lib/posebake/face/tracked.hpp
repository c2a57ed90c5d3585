// From what a tracker reports of a face to expressions and a gaze.
#pragma once

#include <functional>

#include "posebake/face/face.hpp"
#include "posebake/face/sighting.hpp"

namespace posebake {

/// An even grid of frames, and where on it each frame of the file lies.
struct FaceClock {
  double fps = 30;
  int frames = 0;
  std::function<double(int)> place_of;
};

/// The face under ARKit's names, with its gaps bridged. `sightings` are in the order of their frames, and
/// have scores. With `cleans`, the resting values are taken out and the noise is smoothed away.
Face tracked_face(const std::vector<FaceSighting>& sightings, const FaceClock& clock, bool cleans);

}  // namespace posebake
