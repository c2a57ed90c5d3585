#include "posebake/analyse/stride.hpp"

#include <numeric>

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"

namespace posebake {
namespace {

/// Metres. Seen from the hips, a standing foot follows a curve about as wide as the leg is long, and a pedal
/// a tight one.
constexpr float kWidestPedal = 0.5F;
/// By the share of frames in which the lower foot follows such a tight curve. In a run it does in up to half.
constexpr Ramp kCarrying{0.62F, 0.5F};
/// By a foot's upward acceleration against the hips, in g. Were it standing, the body would be falling that
/// fast.
constexpr Ramp kLoaded{1, 0.5F};
/// In m/s. The curve of a slower foot tells nothing.
constexpr float kLeastPedalSpeed = 0.3F;

// The evidence that one foot swings and the other carries is the sum of these, and is sure at 1.
/// For each metre by which it is higher.
constexpr float kPerLift = 64;
/// For each m/s by which it is faster over the floor.
constexpr float kPerSpeed = 2.6F;
/// For each m/s at which it gains on the other in the direction in which the body travels, times that speed.
constexpr float kPerTravelSpeed = 4.3F;
/// About how long a step lasts.
constexpr float kStepSeconds = 0.33F;
/// A tracker can see one foot higher than the other by up to this many times its slow error.
constexpr float kBiasPerSlowError = 5;
/// By the metres by which one foot is lifted, on average. Feet that both stay down carry alike, however they
/// seem to move.
constexpr Ramp kStepping{0.003F, 0.012F};
/// A tracker rounds off the change from one foot to the other, and so loses speed there. While the feet's
/// speeds differ by less than this many m/s, they have only this share of their weight.
constexpr float kMidStride = 1.5F;
constexpr float kHandoverWeight = 0.3F;

/// How surely the lower foot carries the body in each frame, and does not go round on a pedal.
std::vector<float> carrying(const Performer& performer) {
  const PointTracks& points = performer.points;
  const float scale = performer.calibration.scale;
  std::vector<float> shares(points.frames(), 0);
  std::vector<float> load(points.frames(), 1);
  for (int t = 1; t + 1 < points.frames(); ++t) {
    const float right = kStepping(points.across(t, Point::LeftAnkle).y() / scale);
    const auto at = [&](int frame) -> Vec3 {
      return (mix(points.at(frame, Point::LeftAnkle), points.at(frame, Point::RightAnkle), right) -
              points.middle(frame, Point::LeftHip)) /
             scale;
    };
    const float squared_speed =
        (at(t + 1) - at(t - 1)).squaredNorm() / 4 + square(kLeastPedalSpeed / performer.fps());
    const float upwards = (at(t - 1) - 2 * at(t) + at(t + 1)).y();
    shares[t] = ease(0.5F, 1.5F, upwards * kWidestPedal / squared_speed);
    load[t] = kLoaded(upwards * square(performer.fps()) / kGravity);
  }
  // The blur starts from the value at each end, so the mean of the nearest second stands in there.
  const int second = std::min(points.frames(), points.frames_in(1));
  shares.front() =
      std::accumulate(shares.begin(), shares.begin() + second, 0.0F) / static_cast<float>(second);
  shares.back() = std::accumulate(shares.end() - second, shares.end(), 0.0F) / static_cast<float>(second);
  blur(shares, performer.fps());
  for (int t = 0; t < points.frames(); ++t) load[t] *= kCarrying(shares[t]);
  return load;
}

/// The foot that carries is the lower one as a rule, but one that is about to land is lower than one that
/// pushes off. So it also counts that a swinging foot overtakes the body, whose travel in turn follows from
/// the feet.
void share_in_shot(const Performer& performer, Span shot, SupportWeights& support) {
  const PointTracks& points = performer.points;
  const float scale = performer.calibration.scale;
  const int frames = shot.length();
  const float step_frames = kStepSeconds * performer.fps();
  std::vector<float> bias(frames);
  for (int at = 0; at < frames; ++at) bias[at] = points.across(shot.begin + at, Point::LeftAnkle).y();
  blur(bias, step_frames);

  // In m/s: each foot's velocity against the hips, and the evidence that the left one swings.
  std::vector<PerSide<Vec3>> velocity(frames, PerSide<Vec3>::filled(Vec3::Zero()));
  std::vector<float> evidence(frames, 0);
  std::vector<float> lifts(frames, 0);
  parallel_frames(frames - 1, [&](int before) {
    const int at = before + 1;
    const int frame = shot.begin + at;
    const auto speed = [&](Point point) -> Vec3 {
      return (performer.in_room(frame, point) - performer.in_room(frame - 1, point)) * performer.fps() /
             scale;
    };
    const float most = kBiasPerSlowError * performer.error.slow;
    const float lift =
        (points.across(frame, Point::LeftAnkle).y() - std::clamp(bias[at], -most, most)) / scale;
    evidence[at] = kPerLift * lift;
    lifts[at] = std::abs(lift);
    const Vec3 hips = midpoint(speed(Point::LeftHip), speed(Point::RightHip));
    for (const Side side : kSides) {
      const Vec3 own = speed(on(side, Point::LeftAnkle));
      velocity[at][side] = (own - hips).cwiseProduct(Vec3(1, 0, 1));
      evidence[at] += outwards(side) * kPerSpeed * ground_length(own);
    }
  });
  blur(evidence, kMomentSeconds * performer.fps());
  blur(lifts, step_frames);

  std::vector<Lanes> travel(frames, Lanes::Zero());  // A weighted sum of the body's velocity, and its weight.
  for (const bool is_last_round : {false, false, false, true}) {
    parallel_frames(frames, [&](int at) {
      const Vec3 gain = velocity[at][Side::Left] - velocity[at][Side::Right];
      const float overtaking = kPerTravelSpeed * to_vec3(travel[at]).dot(gain) / (travel[at][3] + 1e-9F);
      const float right = ease(-1, 1, kStepping(lifts[at]) * (evidence[at] + overtaking));
      const float weight =
          mix(kHandoverWeight, 1, std::min(1.0F, gain.norm() / kMidStride) * std::abs(2 * right - 1));
      travel[at] = weight * to_lanes(-mix(velocity[at][Side::Left], velocity[at][Side::Right], right), 1);
      if (!is_last_round) return;
      support(shot.begin + at, Side::Left) *= weight * (1 - right);
      support(shot.begin + at, Side::Right) *= weight * right;
    });
    if (!is_last_round) blur(travel, step_frames);
  }
}

}  // namespace

SupportWeights shared_between_feet(SupportWeights support, const Performer& performer) {
  for (const Span shot : performer.shots()) share_in_shot(performer, shot, support);
  const std::vector<float> carries = carrying(performer);
  for (const Side side : kSides) {
    for (int frame = 1; frame < performer.frames(); ++frame)
      support(frame, side) *= std::min(carries[frame - 1], carries[frame]);
  }
  return support;
}

}  // namespace posebake
