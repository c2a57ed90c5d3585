// The performer's measurements, taken from noisy points.
#pragma once

#include "posebake/core/capture.hpp"

namespace posebake {

/// A typical adult's hip joint to knee to ankle. Sizes that no tracker gives scale from it.
inline constexpr float kTypicalLeg = 0.82F;

bool has_been_seen(const Capture& capture, Point point);

/// The median distance between two points, over the frames in which both were seen.
float median_distance(const Capture& capture, Point from, Point to);

/// The mean of median_distance on the left and on the right.
float bone_length(const Capture& capture, Point from, Point to);

inline float leg_length(const Capture& capture) {
  return bone_length(capture, Point::LeftHip, Point::LeftKnee) +
         bone_length(capture, Point::LeftKnee, Point::LeftAnkle);
}

/// The performer's size, where a typical adult is 1. Thresholds in metres are multiplied by it.
inline float body_scale(const Capture& capture) { return std::max(leg_length(capture), 1e-4F) / kTypicalLeg; }

/// Metres in the unit in which a person's leg is `leg` long: a usual unit where one fits, and else
/// whatever makes the leg typical, since some sources are normalised.
float likely_unit(float leg);

/// How high the ankle of a flat foot stands above the floor, at a body_scale of 1.
inline constexpr float kAnkleHeight = 0.075F;

}  // namespace posebake
