#include "posebake/core/statistics.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/fit/track.hpp"

namespace posebake {
namespace {

/// In m/s^2 along one axis. Even a body at rest sways this much.
constexpr float kLeastAcceleration = 0.4F;
/// An axis expects this share of its own acceleration, and this share of that of all axes. They sum to less
/// than 1, since some of the last curve's acceleration was noise.
constexpr float kOwnShare = 0.35F;
constexpr float kCommonShare = 0.55F;

}  // namespace

// If the acceleration is random, the best stiffness is the noise's variance over the acceleration's.
POSEBAKE_WIDE void add_smoothness_term(Track& track, CurveFit<Lanes>& fit) {
  const int frames = size_of(track.seen);
  std::vector<Lanes>& expected = track.squared_acceleration;
  if (!track.curve.empty() && frames > 2) {
    for (int t = 1; t + 1 < frames; ++t)
      expected[t] = (track.curve[t - 1] - 2 * track.curve[t] + track.curve[t + 1]).square();
    expected.front() = expected[1];
    expected.back() = expected[frames - 2];
    blur(expected, kMomentSeconds * track.fps);
    // The less noisy axes tell more of what all have in common.
    Lanes weights = track.variance.unaryExpr([](float variance) { return 1 / std::sqrt(variance); });
    weights[3] = 0;
    weights *= kCommonShare / weights.sum();
    const float least = square(kLeastAcceleration * track.scale / square(track.fps));
    for (Lanes& value : expected) value = kOwnShare * value + ((value * weights).sum() + least);
  }
  for (int t = 0; t < frames; ++t) fit.add_stiffness(t, track.variance / expected[t]);
}

}  // namespace posebake
