#include "posebake/analyse/footholds.hpp"

#include <numeric>

#include "posebake/analyse/allowance.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

/// Metres above the ground at which a part bears half as much weight as one on it.
constexpr Allowance kBearingHeight{0.008F, 2.5F};
/// Metres of the lowest part above a flat floor, from a body in the air to one on it.
constexpr Ramp kOnFloor{0.14F, 0.05F};
/// In m/s, the speed at which a foothold counts for a quarter.
constexpr Allowance kFootholdSpeed{0.15F, 8};
/// Metres. Seen from the hips, a standing foot follows a curve about as wide as the leg is long, and a pedal
/// a tight one.
constexpr float kWidestPedal = 0.5F;
/// By the share of frames in which the lower foot follows such a tight curve. In a run it does in up to half.
constexpr Ramp kCarrying{0.62F, 0.5F};
/// By a foot's upward acceleration against the hips, in g. Were it standing, the body would be falling that
/// fast.
constexpr Ramp kLoaded{1, 0.5F};
/// In m/s and in seconds. That radius tells nothing of slower feet, and is averaged over this reach.
constexpr float kLeastPedalSpeed = 0.3F;
constexpr float kPedalReach = 1;

// The evidence that one foot swings and the other carries is the sum of these, and is sure at kSureEvidence.
/// For each metre by which it is higher.
constexpr float kPerLift = 45;
/// For each m/s by which it is faster over the floor, and again along the axes that the source knows.
constexpr float kPerSpeed = 1.5F;
constexpr float kPerKnownSpeed = 3;
/// For each m/s at which it gains on the other in the direction that the body faces.
constexpr float kPerForwardSpeed = 0.4F;
/// The same in the direction in which the body travels, times that speed in m/s.
constexpr float kPerTravelSpeed = 3;
constexpr float kSureEvidence = 0.7F;
/// Seconds to either side over which that evidence, the body's travel, and a tracker's bias in height are
/// averaged.
constexpr float kEvidenceReach = 0.03F;
constexpr float kTravelReach = 0.3F;
constexpr float kBiasReach = 0.4F;
/// That bias, between one foot and the other, is at most this many times the tracker's slow error.
constexpr float kBiasPerSlowError = 5;
/// By the metres by which one foot is lifted, on average. Feet that both stay down carry alike, however they
/// seem to move.
constexpr Ramp kStepping{0.003F, 0.012F};
constexpr int kRounds = 4;
/// A tracker rounds off the change from one foot to the other, and so loses speed there. While the feet's
/// speeds differ by less than this many m/s, a foothold has only this share of its weight.
constexpr float kMidStride = 1.5F;
constexpr float kHandoverWeight = 0.3F;
/// Metres. A foot that is this much higher than the other may still push off with its toes.
constexpr float kRaisedHeel = 0.1F;
constexpr float kNegligible = 1e-4F;

/// How surely the lower foot carries the body in each frame, and does not go round on a pedal.
std::vector<float> carrying(const Performer& performer) {
  const PointTracks& points = performer.points;
  const float scale = performer.calibration.scale;
  std::vector<float> shares(points.frames(), 0);
  std::vector<float> load(points.frames(), 1);
  parallel_frames(points.frames(), [&](int t) {
    if (t == 0 || t + 1 == points.frames()) return;
    const Point ankle = points.across(t, Point::LeftAnkle).y() < 0 ? Point::LeftAnkle : Point::RightAnkle;
    const auto at = [&](int frame) -> Vec3 {
      return (points.at(frame, ankle) - points.middle(frame, Point::LeftHip)) / scale;
    };
    const float squared_speed =
        (at(t + 1) - at(t - 1)).squaredNorm() / 4 + square(kLeastPedalSpeed / performer.fps());
    const float upwards = (at(t - 1) - 2 * at(t) + at(t + 1)).y();
    shares[t] = upwards * kWidestPedal > squared_speed ? 1 : 0;
    load[t] = kLoaded(upwards * square(performer.fps()) / kGravity);
  });
  // The mean stands in at both ends, where the blur has no frames beyond.
  shares.front() = shares.back() =
      std::accumulate(shares.begin(), shares.end(), 0.0F) / static_cast<float>(shares.size());
  blur(shares, kPedalReach * performer.fps());
  for (int t = 0; t < points.frames(); ++t) load[t] *= kCarrying(shares[t]);
  return load;
}

/// For each frame of a shot, the weight of each foot as the one that carries the body. That is the lower one
/// as a rule, but a foot that is about to land is lower than one that pushes off. So it also counts that a
/// swinging foot overtakes the body, whose travel in turn follows from the feet.
std::vector<PerSide<float>> carrying_feet(const Performer& performer, Span shot, const Vec3& known) {
  const PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  const int frames = shot.length();
  std::vector<float> bias(frames);
  for (int at = 0; at < frames; ++at) bias[at] = points.across(shot.begin + at, Point::LeftAnkle).y();
  blur(bias, kBiasReach * performer.fps());

  // In m/s: each foot's velocity against the hips, and the evidence that the left one swings.
  std::vector<PerSide<Vec3>> velocity(frames, PerSide<Vec3>::filled(Vec3::Zero()));
  std::vector<float> evidence(frames, 0);
  std::vector<float> lifts(frames, 0);
  parallel_frames(frames - 1, [&](int before) {
    const int at = before + 1;
    const int frame = shot.begin + at;
    const float most = kBiasPerSlowError * body.slow_error;
    const float lift =
        (points.across(frame, Point::LeftAnkle).y() - std::clamp(bias[at], -most, most)) / body.scale;
    evidence[at] = kPerLift * lift;
    lifts[at] = std::abs(lift);
    const Vec3 hips = (points.middle(frame, Point::LeftHip) - points.middle(frame - 1, Point::LeftHip)) *
                      performer.fps() / body.scale;
    const Vec3 forward = unit_or(points.across(frame, Point::LeftHip).cross(Vec3::UnitY()), Vec3::Zero());
    for (const Side side : kSides) {
      const Point ankle = on(side, Point::LeftAnkle);
      const Vec3 own = (points.at(frame, ankle) - points.at(frame - 1, ankle)) * performer.fps() / body.scale;
      velocity[at][side] = (own - hips).cwiseProduct(Vec3(1, 0, 1));
      evidence[at] +=
          outwards(side) * (kPerSpeed * ground_length(own) + kPerKnownSpeed * std::abs(own.x() * known.x()) +
                            kPerForwardSpeed * own.dot(forward));
    }
  });
  blur(evidence, kEvidenceReach * performer.fps());
  blur(lifts, kTravelReach * performer.fps());

  std::vector<PerSide<float>> weights(frames);
  std::vector<Lanes> travel(frames, Lanes::Zero());  // A weighted sum of the body's velocity, and its weight.
  for (int round = 0; round < kRounds; ++round) {
    for (int at = 0; at < frames; ++at) {
      const Vec3 gain = velocity[at][Side::Left] - velocity[at][Side::Right];
      const float right = ease(
          -kSureEvidence, kSureEvidence,
          kStepping(lifts[at]) *
              (evidence[at] + kPerTravelSpeed * to_vec3(travel[at]).dot(gain) / (travel[at][3] + 1e-9F)));
      const float weight =
          mix(kHandoverWeight, 1, std::min(1.0F, gain.norm() / kMidStride) * std::abs(2 * right - 1));
      weights[at] = {{weight * (1 - right), weight * right}};
      travel[at] = weight * to_lanes(-mix(velocity[at][Side::Left], velocity[at][Side::Right], right), 1);
    }
    blur(travel, kTravelReach * performer.fps());
  }
  return weights;
}

}  // namespace

std::vector<Foothold> find_footholds(const Performer& performer) {
  const PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  const Vec3 noise = resting_noise(body, Point::LeftAnkle);
  const Vec3 known(body.traits.travel == Travel::None ? 0 : 1, 1, 0);
  const float bearing = kBearingHeight.of(body, noise).y();
  const float slow = kFootholdSpeed.of(body, noise).y() / performer.fps();
  const std::vector<float> lowest = clearance(performer);
  const std::vector<float> carries = carrying(performer);
  const std::vector<Support> supports = supports_of(performer);
  const std::vector<Span> shots = performer.shots();
  return parallel_gather<Foothold>(size_of(shots), [&](int index, std::vector<Foothold>& footholds) {
    const Span shot = shots[index];
    const std::vector<PerSide<float>> feet = carrying_feet(performer, shot, known);
    for (int frame = shot.begin + 1; frame < shot.end; ++frame) {
      const float ground = (lowest[frame] + lowest[frame - 1]) / 2;
      const float down = body.has_steps ? 1 : kOnFloor(ground / body.scale);
      for (const Support& support : supports) {
        const Vec3& at = points.at(frame, support.point);
        const Vec3 step = at - points.at(frame - 1, support.point);
        float lift = at.y() - step.y() / 2 - support.height - ground;
        float weight = down;
        if (support.is_foot()) {
          const Side side = *side_of(support.point);
          lift -= std::clamp(outwards(side) * points.across(frame, Point::LeftAnkle).y(), 0.0F,
                             kRaisedHeel * body.scale);
          weight *= std::min(carries[frame - 1], carries[frame]) * feet[frame - shot.begin][side];
        }
        weight *= robust_weight(square(lift / bearing), 1);
        if (weight > kNegligible && points.is_seen(frame, support.point))
          footholds.push_back(
              {frame, support.point, weight * square(robust_weight(step.cwiseProduct(known).norm(), slow))});
      }
    }
  });
}

}  // namespace posebake
