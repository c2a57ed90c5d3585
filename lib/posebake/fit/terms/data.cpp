#include "posebake/core/statistics.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/fit/track.hpp"

namespace posebake {
namespace {

/// In variances, summed over the lanes. A frame that is further from the curve counts for less in proportion.
constexpr float kInlierDistance2 = 8;

/// Hertz. What is faster than this is the tracker's doing and not the body's.
constexpr float kFastestMovement = 6;
/// The variances of the second and the sixth difference of unit noise.
constexpr float kSecondGain = 6;
constexpr float kSixthGain = 924;
/// In multiples of the usual noise's variance. No roughness counts as more.
constexpr float kWorstRoughness = 30;
/// A sharp real movement, such as a take-off, is rough too. A tracker that keeps the bones' lengths is
/// believed there, so a bad moment adds at most this many times the variance of the slow error.
constexpr float kFaultPerSlowError = 300;
/// Acceleration is real as far as it exceeds this many times what that noise explains.
constexpr float kNoiseMargin = 10;
/// In m/s^2 along one axis. It is generous, so that the first curve flattens no ordinary movement.
constexpr float kFirstAcceleration = 8;

}  // namespace

// A movement has large second differences and small sixth ones, whereas a fault has both. At low frame rates
// a movement has both too, and then nothing is held against it.
POSEBAKE_WIDE void weigh_roughness(Track& track) {
  const int frames = size_of(track.seen);
  std::vector<Lanes> second(frames, Lanes::Zero());
  std::vector<Lanes> sixth = second;
  for (int t = 1; t + 1 < frames; ++t) {
    const Lanes* y = &track.seen[t];
    second[t] = (y[-1] - 2 * y[0] + y[1]).square();
    if (t >= 3 && t + 3 < frames)
      sixth[t] = (y[-3] + y[3] - 6 * (y[-2] + y[2]) + 15 * (y[-1] + y[1]) - 20 * y[0]).square();
  }
  blur(second, kMomentSeconds * track.fps);
  blur(sixth, kMomentSeconds * track.fps);

  const float movement_gain = 1 / square(stiffness_for(kFastestMovement, track.fps));
  const Lanes per_variance = (3 * track.variance).inverse();
  const float generous = square(kFirstAcceleration * track.scale / square(track.fps));
  track.squared_acceleration.resize(frames);
  for (int t = 0; t < frames; ++t) {
    const Lanes noise = ((sixth[t] - movement_gain * second[t]) / kSixthGain)
                            .max(0)
                            .min(track.variance + kFaultPerSlowError * track.slow_variance);
    track.weight[t] = track.weight[t].max(kLeastConfidence) /
                      std::clamp(2 * ((noise * per_variance).sum() - 1), 1.0F, kWorstRoughness);
    const float movement =
        (second[t] - kNoiseMargin * kSecondGain * noise.max(track.variance)).max(0).maxCoeff();
    track.squared_acceleration[t] = Lanes::Constant(generous + movement);
  }
}

POSEBAKE_WIDE void add_data_term(const Track& track, CurveFit<Lanes>& fit) {
  const Lanes per_variance = (kInlierDistance2 * track.variance).inverse();
  for (int t = 0; t < size_of(track.seen); ++t) {
    const float off =
        track.curve.empty() ? 0 : ((track.seen[t] - track.curve[t]).square() * per_variance).sum();
    fit.add_goal(t, track.seen[t], track.weight[t] / std::max(1.0F, off));
  }
}

}  // namespace posebake
