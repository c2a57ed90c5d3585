// How a tracker errs. The values are data: see data/trackers and docs/layouts.md.
#pragma once

namespace posebake {

/// These defaults describe exact capture. Lengths are in metres, for a typical adult.
struct TrackerModel {
  // What its own smoothing, or its fixed skeleton, hides from a measurement of the take.
  float least_shake = 0;
  float least_slow_error = 0;
  float noise_per_slow_error = 0;  ///< How much of its slow error smoothing can still take out.
  float most_pose_error = 0;       ///< The most of its slow error that a likelier pose can take out.
  float depth_factor = 1;          ///< Its error along the line of sight, against that across it.
  float turn_error = 0;            ///< Radians, of a bone's rotation in one frame.
  float floor_drift = 0;           ///< In m/s, how fast its floor can creep while standing feet stay still.
  float tilt_evidence = 0;         ///< In standard deviations, the evidence that a tilt of its axes needs.
  // The shares of a wrist's and of an ankle's rotation, as its points show them, that are real.
  float hands = 1;
  float feet = 1;
  float face_pitch = 0;  ///< Radians by which its eyes and nose lie above its ears, in a level head.
  bool has_cuts = false;
  bool exchanges_sides = false;
  bool turns_round = false;  ///< It can fit a whole body, face and toes included, that faces the wrong way.
};

}  // namespace posebake
