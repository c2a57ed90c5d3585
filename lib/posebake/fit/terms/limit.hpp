// The term that holds a joint's angle within its range.
#pragma once

#include "posebake/fit/curve_fit.hpp"

namespace posebake {

/// How far an angle that was seen is believed: fully within `range` either way, and not at all well beyond
/// it. Out there it is a fault in depth, and clamping it would flip the joint from one end of its range to
/// the other.
inline float plausibility(float angle, float range) {
  constexpr float kBeyondRange = radians(40);
  return ease(std::min(range + kBeyondRange, kPi + 0.01F), std::min(range, kPi), std::abs(angle));
}

/// Where `last`, the angle of the fit before, is out of range, draws it to the nearer end. Whole turns do not
/// count.
inline void add_limit_term(CurveFit<float>& fit, int t, float last, float range, float weight) {
  const float angle = wrap_angle(last);
  if (std::abs(angle) > range) fit.add_goal(t, last - angle + std::copysign(range, angle), weight);
}

}  // namespace posebake
