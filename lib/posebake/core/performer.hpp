// What posebake makes of one person's observations.
#pragma once

#include "posebake/core/observations.hpp"

namespace posebake {

/// What holds for a whole take. Each is estimated once.
struct Calibration {
  float scale = 1;         ///< The performer's size, where a typical adult is 1. It multiplies every length.
  float ankle_height = 0;  ///< Metres above the floor, on a flat foot.
  /// Of the limb bone that ends at each elbow, wrist, knee and ankle. Left and right are equal.
  PerPoint<float> bone_length{};
  std::vector<int> cuts;     ///< The first frame of each shot but the first.
  bool has_fingers = false;  ///< Some point or orientation tells of them.
  bool is_noisy = false;     ///< The noise is large enough to see.
  bool has_floor = false;    ///< The floor has been found, and lies at Y = 0.
  bool has_steps = false;    ///< The performer also stands above the floor: on stairs, a box or a slope.
};

/// The best estimate so far. Every point has a position, seen or not.
struct Performer : Observations {
  int frames() const { return points.frames(); }
  float fps() const { return static_cast<float>(points.fps); }
  /// The stretches between cuts. Nothing is smoothed from one into the next.
  std::vector<Span> shots() const { return split_at(calibration.cuts, frames()); }

  Calibration calibration;
};

}  // namespace posebake
