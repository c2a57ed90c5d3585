#include "posebake/analyse/body.hpp"

#include "posebake/core/shake.hpp"
#include "posebake/fit/points.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// Seconds. Lengths that are this far apart show the error at around 4 Hz, which shake alone would miss.
constexpr float kLengthLag = 0.13F;
/// Lengths raise a point's noise by at most this factor.
constexpr float kMostNoiseFactor = 8;
/// Below this frame rate a real movement looks like shake, by the square of the ratio.
constexpr float kCoarseFps = 15;
/// Fast noise alone puts a length off by up to this many times what it changes it by within kLengthLag.
constexpr float kFastShare = 1.3F;
/// A bone's error across the line of sight is this many times the slow error of its length, beyond the metres
/// that a skin's own movement explains.
constexpr float kPosePerSlowError = 3;
constexpr float kSkinMovement = 0.003F;

struct LengthErrors {
  /// Changes over kLengthLag, in multiples of what the shake of the bone's ends explains.
  std::vector<float> fast;
  std::vector<float> change;  ///< The same in metres.
  std::vector<float> whole;   ///< Metres from the bone's own median.
};

void add_length_errors(const PointTracks& points, const PerPoint<Vec3>& shake, Point from, Point to,
                       LengthErrors& errors) {
  const int lag = points.frames_in(kLengthLag);
  const float usual = median_distance(points, from, to);
  const Vec3 variance = shake[from].cwiseAbs2() + shake[to].cwiseAbs2();
  const auto bone = [&](int frame) -> Vec3 { return points.at(frame, to) - points.at(frame, from); };
  const auto is_seen = [&](int frame) {
    return frame >= 0 && frame < points.frames() && points.is_seen(frame, from) && points.is_seen(frame, to);
  };
  for (int t = lag; t - lag < points.frames(); t += noise_step(points.frames())) {
    if (!is_seen(t - lag)) continue;
    errors.whole.push_back(std::abs(bone(t - lag).norm() - usual));
    if (!is_seen(t) || !is_seen(t + lag)) continue;
    const float change = errors.change.emplace_back(
        std::abs(bone(t - lag).norm() - 2 * bone(t).norm() + bone(t + lag).norm()) / std::sqrt(6.0F));
    const float expected = std::sqrt(unit_or(bone(t), Vec3::UnitY()).cwiseAbs2().dot(variance));
    errors.fast.push_back(change / std::max(expected, 1e-5F));
  }
}

}  // namespace

Calibration measure_body(const PointTracks& points, const Observations& seen) {
  Calibration body{.has_fingers = seen.orientations.has_fingers() ||
                                  (seen.points.has(Point::LeftHand) && seen.points.has(Point::LeftHandTip))};
  for (const Limb& limb : kLimbs) {
    for (const auto& [from, to] : {std::pair{limb.root(), limb.joint()}, {limb.joint(), limb.end()}})
      body.bone_length[to] = seen.skeleton             ? median_distance(points, from, to)
                             : limb.side == Side::Left ? bone_length(points, from, to)
                                                       : body.bone_length[on(Side::Left, to)];
  }
  body.scale =
      std::max(body.bone_length[Point::LeftKnee] + body.bone_length[Point::LeftAnkle], 1e-4F) / kTypicalLeg;
  body.ankle_height =
      seen.skeleton ? seen.skeleton->rest_position(Bone::LeftFoot).y() : kAnkleHeight * body.scale;
  return body;
}

Vec3 shake_of(const PointTracks& points, Point point) {
  Vec3 shake;
  for (int axis = 0; axis < 3; ++axis) {
    shake[axis] = noise_in(points.frames(), [&](int frame) {
      return points.is_seen(frame, point) ? points.at(frame, point)[axis] : std::nanf("");
    });
  }
  return shake / std::max(1.0F, square(kCoarseFps / static_cast<float>(points.fps)));
}

void measure_error(Performer& performer) {
  const PointTracks& points = performer.points;
  const TrackerModel& tracker = performer.tracker;
  const float scale = performer.calibration.scale;
  PerPoint<Vec3> shake;
  for (const Point point : points.list()) shake[point] = shake_of(points, point);
  LengthErrors errors;
  for (const Limb& limb : kLimbs) {
    add_length_errors(points, shake, limb.root(), limb.joint(), errors);
    add_length_errors(points, shake, limb.joint(), limb.end(), errors);
    // A point that was never seen hangs from its limb's root, and shakes with it.
    for (const Point point : {limb.joint(), limb.end()}) {
      if (spans_where(points.frames(), [&](int frame) { return points.is_seen(frame, point); }).empty())
        shake[point] = shake[limb.root()];
    }
  }
  const float factor = std::clamp(midmean(std::move(errors.fast)) / kMidmeanOfNormal, 1.0F, kMostNoiseFactor);
  const float whole = midmean(std::move(errors.whole));
  const float fast = kFastShare * midmean(std::move(errors.change));

  Uncertainty& error = performer.error;
  error.slow = std::max(error.slow, std::sqrt(std::max(0.0F, square(whole) - square(fast))));
  error.pose =
      Vec3(1, 1, tracker.depth_factor) * std::clamp(kPosePerSlowError * (error.slow - kSkinMovement * scale),
                                                    0.0F, tracker.most_pose_error * scale);
  const float least = tracker.noise_per_slow_error * error.slow;
  for (const Point point : points.list()) {
    Vec3& noise = error.noise[point] = error.noise[point].cwiseMax(factor * shake[point]).cwiseMax(least);
    if (tracker.depth_factor > 1)
      noise.z() = std::max(noise.z(), tracker.depth_factor * noise.head<2>().mean());
  }
  performer.calibration.is_noisy = limb_noise(error).maxCoeff() >= kVisibleNoise * scale;
}

}  // namespace posebake
