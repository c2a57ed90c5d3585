// What posebake makes of one person's observations.
#pragma once

#include "posebake/core/contact.hpp"
#include "posebake/core/observations.hpp"

namespace posebake {

/// What holds for a whole take. Each is estimated once.
struct Calibration {
  SourceTraits traits;
  float scale =
      1;  ///< The performer's size, where a typical adult is 1. It multiplies every threshold in metres.
  float ankle_height = 0;  ///< Metres above the floor, on a flat foot.
  /// Of the limb bone that ends at each elbow, wrist, knee and ankle. Left and right are equal.
  PerPoint<float> bone_length{};
  std::vector<int> cuts;  ///< The first frame of each shot but the first.
  /// The tracker's error at each point, as a standard deviation along each axis. Zero until measured.
  PerPoint<Vec3> noise = PerPoint<Vec3>::filled(Vec3::Zero());
  float length_error = 0;  ///< Metres by which a limb bone is usually off,
  float slow_error = 0;    ///< and the part of that which is too slow to be noise.
  bool is_noisy = false;   ///< The noise is large enough to see.
  bool has_floor = false;  ///< The floor has been found, and lies at Y = 0.
  bool has_steps = false;  ///< The performer also stands above the floor: on stairs, a box or a slope.
};

struct Performer {
  Calibration calibration;
  PointTracks points;  ///< The best estimate so far. Every point has a position, seen or not.
  Orientations orientations;
  Contacts contacts;
  /// For a source on rays, while its points are centred on the hips: where those are, from the camera. Else
  /// empty.
  std::vector<Vec3> camera_path;

  int frames() const { return points.frames(); }
  float fps() const { return static_cast<float>(points.fps); }
  /// The stretches between cuts. Nothing is smoothed from one into the next.
  std::vector<Span> shots() const { return split_at(calibration.cuts, frames()); }
};

}  // namespace posebake
