// Which frames a motion has: its range and its rate.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// Frame i of a new motion shows the old one at `first` + i × `step`, which may lie between two of its
/// frames.
struct FrameMap {
  double first = 0;
  double step = 1;
  int frames = 0;
};

/// The motion at those places, with all of its channels, its contacts and its timeline. Beyond its ends it
/// holds its first or its last pose, and a loop goes round. The result is a loop only if it lasts exactly one
/// round.
[[nodiscard]] Motion retime(const Motion& motion, const FrameMap& map);

/// Those frames, at the same rate. They too may lie beyond the ends.
[[nodiscard]] inline Motion retime(const Motion& motion, Span frames) {
  return retime(motion, FrameMap{static_cast<double>(frames.begin), 1, frames.length()});
}

/// The same in place, which costs nothing if these are the frames that it has.
void crop(Motion& motion, Span frames);

/// The same duration at another rate, to the nearest frame. Both start at the same instant. A loop is
/// stretched to a whole number of frames.
[[nodiscard]] Motion resampled(const Motion& motion, double fps);

/// Adds the frames of `next`, which has the same skeleton and rate. A contact that lasts across the seam
/// becomes one.
void append(Motion& motion, const Motion& next);

/// Moves the whole motion.
void translate(Motion& motion, const Vec3& by);

/// Adds a first frame in which the skeleton stands at rest on the origin.
void prepend_t_pose(Motion& motion);

}  // namespace posebake
