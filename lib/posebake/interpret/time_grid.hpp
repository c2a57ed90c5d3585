// From sightings at the recording's own times to an even grid.
#pragma once

#include "posebake/core/observations.hpp"

namespace posebake {

inline double seconds_at(const Recording& recording, int frame) {
  return recording.times.empty() ? frame / recording.fps : recording.times[frame] - recording.times.front();
}

/// The number that users know a source frame by: the nearest step of the even grid.
inline int grid_frame(const Recording& recording, int frame) {
  return nearest_int(seconds_at(recording, frame) * recording.fps);
}

/// How many numbers the recording has, with those of the frames that were dropped.
inline int grid_frames(const Recording& recording) {
  return grid_frame(recording, recording.frame_count - 1) + 1;
}

/// The body from its first sighting to its last. A sighting near a grid time is taken as it is, and a time
/// between two consecutive ones is interpolated; any other is missing. Of two at one time the later counts.
Observations on_time_grid(Body body, const Recording& recording);

}  // namespace posebake
