#include "posebake/kinematics/bone_lengths.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// A real tracker smooths its own output, so most of its error is too slow to show as shake. These multiples
/// of the slow error stand for it in the picture and in depth. A depth camera's joints also leap between a
/// few places.
constexpr float kPicturePerSlowError = 0.5F;
constexpr float kDepthPerSlowError = 1.25F;
constexpr float kDepthCameraPerSlowError = 4;

}  // namespace

bool has_been_seen(const PointTracks& points, Point point) {
  for (int frame = 0; points.has(point) && frame < points.frames(); ++frame) {
    if (points.confidence_at(frame, point) > 0) return true;
  }
  return false;
}

float median_distance(const PointTracks& points, Point from, Point to) {
  std::vector<float> seen;
  std::vector<float> bridged;
  for (int frame = 0; frame < points.frames(); frame += sampling_step(points.frames())) {
    const bool both = points.confidence_at(frame, from) > 0 && points.confidence_at(frame, to) > 0;
    (both ? seen : bridged).push_back((points.at(frame, to) - points.at(frame, from)).norm());
  }
  return median(std::move(seen.empty() ? bridged : seen));
}

Vec3 total_noise(const Calibration& calibration, Point point) {
  const Vec3 per_slow_error = calibration.traits.depth_camera ? Vec3::Constant(kDepthCameraPerSlowError)
                              : calibration.traits.travel == Travel::Full && !calibration.traits.on_rays
                                  ? Vec3::Constant(kPicturePerSlowError)
                                  : Vec3(kPicturePerSlowError, kPicturePerSlowError, kDepthPerSlowError);
  return calibration.noise[point].cwiseMax(calibration.slow_error * per_slow_error);
}

Vec3 limb_noise(const Calibration& calibration) {
  Vec3 sum = Vec3::Zero();
  for (const Limb& limb : kLimbs)
    sum += total_noise(calibration, limb.joint()) + total_noise(calibration, limb.end());
  return sum / 8;
}

Vec3 resting_noise(const Calibration& calibration, Point point) {
  // Metres. A tracker that shakes at all also wanders this much, more slowly than its noise can be measured.
  constexpr float kLeastWander = 0.005F;
  return total_noise(calibration, point)
      .cwiseMax(calibration.is_noisy ? kLeastWander * calibration.scale : 0);
}

float likely_unit(float leg) {
  for (const char* name : {"m", "cm", "mm", "in"}) {
    if (const float metres = *unit_named(name); leg * metres > 0.45F && leg * metres < 1.15F) return metres;
  }
  return kTypicalLeg / leg;
}

float bone_length(const PointTracks& points, Point from, Point to) {
  float sum = 0;
  for (const Side side : kSides) sum += median_distance(points, on(side, from), on(side, to));
  return sum / 2;
}

}  // namespace posebake
