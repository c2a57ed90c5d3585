#include "posebake/solve/proportions.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake {
namespace {

/// Metres, and the scale that goes with them. They keep a skeleton from nonsense valid.
constexpr float kShortestBone = 0.005F;
constexpr float kSmallestScale = 0.02F;
/// Metres. A spine point that is further ahead as a rule is a real stoop.
constexpr float kMostSpineCurve = 0.04F;
/// Where the joints that no tracker gives lie on a typical adult: Spine from hips to waist, a clavicle from
/// the middle to its shoulder, and the neck above the shoulders, as a share of the trunk.
constexpr float kSpineShare = 0.35F;
constexpr float kClavicleShare = 0.15F;
constexpr float kNeckRise = 0.08F;

Vec3 trunk_forward(const TrunkPoints& trunk) {
  return unit_or((trunk.hip_line + trunk.shoulder_line).cross(trunk.top - trunk.hips), Vec3::Zero());
}

void measure_trunk(const PointTracks& points, float scale, Proportions& result) {
  const auto typical = [&](const auto& measure) {
    return median(sampled(points.frames(), [&](int frame) {
      return measure(frame, TrunkPoints(points, frame, result.spine_curve));
    }));
  };
  const float curve = typical(
      [](int, const TrunkPoints& trunk) { return trunk_forward(trunk).dot(trunk.waist - trunk.hips); });
  result.spine_curve = std::clamp(curve, -kMostSpineCurve * scale, kMostSpineCurve * scale);

  const float lower = std::max(4 * kShortestBone,
                               typical([](int, const TrunkPoints& t) { return (t.waist - t.hips).norm(); }));
  const float upper = std::max(4 * kShortestBone,
                               typical([](int, const TrunkPoints& t) { return (t.top - t.waist).norm(); }));
  // Where the neck lies from `top`, in the chest's axes. The shoulders' middle lies opposite.
  Vec3 neck = Vec3::Zero();
  for (const int axis : {1, 2}) {
    neck[axis] = typical([&](int, const TrunkPoints& t) {
      return (frame_from_up(t.top - t.waist, t.shoulder_line).conjugate() * (t.neck - t.top))[axis];
    });
  }
  const float half_width =
      std::max(4 * kShortestBone, median_distance(points, Point::LeftShoulder, Point::RightShoulder) / 2);

  PerBone<Vec3>& offset = result.skeleton.offset;
  offset[Bone::Spine] = {0, kSpineShare * lower, 0};
  offset[Bone::Chest] = {0, (1 - kSpineShare) * lower, 0};
  offset[Bone::UpperChest] = {0, upper / 2, 0};
  offset[Bone::Neck] = Vec3(0, upper / 2, 0) + neck;
  for (const Side side : kSides) {
    offset[on(side, Bone::LeftShoulder)] =
        Vec3(kClavicleShare * outwards(side) * half_width, upper / 2, 0) - neck;
    offset[on(side, Bone::LeftUpperArm)] = {(1 - kClavicleShare) * outwards(side) * half_width, 0, 0};
  }
}

}  // namespace

TrunkPoints::TrunkPoints(const PointTracks& points, int frame, float spine_curve)
    : hips(points.middle(frame, Point::LeftHip)),
      hip_line(unit_or(points.across(frame, Point::LeftHip), Vec3::UnitX())),
      shoulder_line(unit_or(points.across(frame, Point::LeftShoulder), hip_line)) {
  const Vec3 shoulders = points.middle(frame, Point::LeftShoulder);
  neck = points.has(Point::Neck) ? points.at(frame, Point::Neck)
                                 : Vec3(shoulders + kNeckRise * (shoulders - hips));
  top = midpoint(neck, shoulders);
  waist = midpoint(hips, top);
  if (!points.has(Point::Spine)) return;
  waist = points.at(frame, Point::Spine);
  if (points.has(Point::Chest)) waist = midpoint(waist, points.at(frame, Point::Chest));
  waist -= spine_curve * trunk_forward(*this);
}

Proportions measure_proportions(const Performer& performer) {
  const PointTracks& points = performer.points;
  Proportions result;
  Skeleton& skeleton = result.skeleton;
  const float scale = std::max(performer.calibration.scale, kSmallestScale);
  // No tracker measures the head, the feet or the fingers.
  skeleton = typical_skeleton();
  for (const Bone bone : kAllBones) {
    skeleton.offset[bone] *= scale;
    skeleton.tip[bone] *= scale;
  }
  measure_trunk(points, scale, result);

  const float half_hips =
      std::max(kShortestBone, median_distance(points, Point::LeftHip, Point::RightHip) / 2);
  for (const Limb& limb : kLimbs) {
    const auto bone = [&](Point end) -> Vec3 {
      return limb.along() * std::max(kShortestBone, performer.calibration.bone_length[end]);
    };
    skeleton.offset[limb.lower()] = bone(limb.joint());
    skeleton.offset[limb.extremity()] = bone(limb.end());
    if (limb.is_leg) skeleton.offset[limb.upper()] = {outwards(limb.side) * half_hips, 0, 0};
  }
  skeleton.offset[Bone::Hips] = {0, skeleton.leg_length() + kAnkleHeight * scale, 0};
  return result;
}

}  // namespace posebake
