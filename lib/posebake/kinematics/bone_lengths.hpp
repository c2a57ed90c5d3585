// The performer's measurements, taken from noisy points.
#pragma once

#include "posebake/core/point_tracks.hpp"

namespace posebake {

/// A typical adult's hip joint to knee to ankle. Sizes that no tracker gives scale from it.
inline constexpr float kTypicalLeg = 0.82F;

bool has_been_seen(const PointTracks& points, Point point);

/// The median distance between two points, over the frames in which both were seen.
float median_distance(const PointTracks& points, Point from, Point to);

/// The mean of median_distance on the left and on the right.
float bone_length(const PointTracks& points, Point from, Point to);

/// Metres. Noise under this cannot be seen, and optical capture stays under it.
inline constexpr float kVisibleNoise = 0.0015F;

/// Metres in the unit in which a person's leg is `leg` long: a usual unit where one fits, and else
/// whatever makes the leg typical, since some sources are normalised.
float likely_unit(float leg);

/// How high the ankle of a flat foot stands above the floor, for a typical adult.
inline constexpr float kAnkleHeight = 0.075F;

}  // namespace posebake
