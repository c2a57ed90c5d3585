// How two motions differ in what they show.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/motion.hpp"
#include "posebake/measure/face_difference.hpp"

namespace posebake {

struct Tolerance {
  double angle_deg = 0.5;
  double distance_mm = 2;
  double weight = 0.05;  ///< Of an expression, which is 1 in full.
  double gaze_deg = 2;
};

struct WorstError {
  double value = 0;
  Bone bone = Bone::Hips;
  int frame = 0;  ///< Of the expected motion.
};

/// A motion, with the bones that its file does not have.
struct Compared {
  Motion motion;
  std::vector<Bone> lacking;
  /// Its format has no place for those of the body, so they are not held against it.
  bool lacks_by_format = false;
  std::string format;  ///< Of its file. Two files of one format must have the same skeleton too.
};

/// How many times its tolerance an error is.
double excess(const WorstError& error, double tolerance);

struct Difference {
  /// The larger excess of its errors, to rank differences by.
  double size(const Tolerance& tolerance) const {
    return std::max({excess(angle_deg, tolerance.angle_deg), excess(distance_mm, tolerance.distance_mm),
                     excess({face.weight}, tolerance.weight), excess({face.gaze_deg}, tolerance.gaze_deg)});
  }

  /// Empty where the two agree. Each is a phrase for people.
  std::vector<std::string> reasons;
  bool same_skeleton = true;
  /// Two skeletons in two formats: distances are those of the hips alone, scaled to the expected leg.
  bool is_hips_only = false;
  double expected_seconds = 0;
  double actual_seconds = 0;
  std::vector<Bone> missing_bones;
  WorstError angle_deg;
  WorstError distance_mm;
  FaceDifference face;
  double fps = 30;  ///< Of these two, the largest errors in each frame.
  std::vector<float> angles_deg;
  std::vector<float> distances_mm;
};

/// Compares each bone's world rotation and position over the time that both motions cover. At different
/// rates one is resampled to the other, whichever way fits better, since one was likely made from the other.
Difference compare(const Compared& expected, const Compared& actual, const Tolerance& tolerance);

}  // namespace posebake
