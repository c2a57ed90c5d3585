#include "posebake/analyse/body.hpp"

#include "posebake/core/statistics.hpp"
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
/// An estimator that smooths its own output has no shake at all. Its noise is at least this share of its
/// lengths' error.
constexpr float kNoisePerLengthError = 0.15F;
/// Fast noise alone puts a length off by up to this many times what it changes it by within kLengthLag.
constexpr float kFastShare = 1.3F;
/// Metres. A depth camera's SDK smooths its joints too. If they shake by the first at all, they err by the
/// second.
constexpr float kDepthCameraShake = 0.0004F;
constexpr float kDepthCameraNoise = 0.0025F;
/// One camera only guesses at depth, and its guess errs this many times as much as the picture, however
/// little it shakes.
constexpr float kDepthNoiseFactor = 2.5F;

struct LengthErrors {
  std::vector<float>
      fast;  ///< Changes over kLengthLag, in multiples of what the shake of the bone's ends explains.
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

Calibration measure_body(const PointTracks& points, const SourceTraits& traits) {
  Calibration body{.traits = traits};
  for (const Limb& limb : kLimbs) {
    for (const auto& [from, to] : {std::pair{limb.root(), limb.joint()}, {limb.joint(), limb.end()}})
      body.bone_length[to] =
          limb.side == Side::Left ? bone_length(points, from, to) : body.bone_length[on(Side::Left, to)];
  }
  body.scale =
      std::max(body.bone_length[Point::LeftKnee] + body.bone_length[Point::LeftAnkle], 1e-4F) / kTypicalLeg;
  body.ankle_height = kAnkleHeight * body.scale;
  return body;
}

Vec3 shake_of(const PointTracks& points, Point point) {
  Vec3 shake;
  for (int axis = 0; axis < 3; ++axis) {
    shake[axis] = shake_of(points.frames(), [&](int frame) {
      return points.is_seen(frame, point) ? points.at(frame, point)[axis] : std::nanf("");
    });
  }
  return shake / std::max(1.0F, square(kCoarseFps / static_cast<float>(points.fps)));
}

Calibration with_noise(const Performer& performer) {
  const PointTracks& points = performer.points;
  Calibration body = performer.calibration;
  for (const Point point : points.list()) body.noise[point] = shake_of(points, point);
  LengthErrors errors;
  for (const Limb& limb : kLimbs) {
    add_length_errors(points, body.noise, limb.root(), limb.joint(), errors);
    add_length_errors(points, body.noise, limb.joint(), limb.end(), errors);
  }
  const float factor = std::clamp(median(std::move(errors.fast)) / kMedianOfNormal, 1.0F, kMostNoiseFactor);
  body.length_error = median(std::move(errors.whole));
  body.slow_error = std::sqrt(
      std::max(0.0F, square(body.length_error) - square(kFastShare * median(std::move(errors.change)))));
  for (const Point point : points.list()) {
    Vec3& noise = body.noise[point] =
        (factor * body.noise[point]).cwiseMax(kNoisePerLengthError * body.length_error);
    if (body.traits.depth_camera && noise.maxCoeff() > kDepthCameraShake)
      noise = noise.cwiseMax(kDepthCameraNoise);
    if (body.traits.travel != Travel::Full)
      noise.z() = std::max(noise.z(), kDepthNoiseFactor * (noise.x() + noise.y()) / 2);
  }
  body.is_noisy = limb_noise(body).maxCoeff() >= kVisibleNoise * body.scale;
  return body;
}

}  // namespace posebake
