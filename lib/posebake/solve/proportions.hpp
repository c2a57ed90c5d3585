// The performer's own skeleton.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/performer.hpp"

namespace posebake {

/// The trunk's landmarks in one frame. Those that a layout lacks are derived from the others.
struct TrunkPoints {
  /// `spine_curve` is taken out of the waist, forwards: see Proportions.
  TrunkPoints(const PointTracks& points, int frame, float spine_curve);

  Vec3 hips;   ///< Between the hip joints.
  Vec3 waist;  ///< Halfway up the back.
  Vec3 neck;
  Vec3 top;            ///< Between the neck and the shoulders, which steadies it against a shrug.
  Vec3 hip_line;       ///< Unit, from right to left.
  Vec3 shoulder_line;  ///< The same.
};

struct Proportions {
  Skeleton skeleton;
  /// How far in front of the line from hips to neck the tracker's spine point lies as a rule. That is
  /// the tracker's convention and not a bend, so the skeleton's spine is straight.
  float spine_curve = 0;
};

/// Medians over the take, with left and right averaged. No bone has zero length.
Proportions measure_proportions(const Performer& performer);

}  // namespace posebake
