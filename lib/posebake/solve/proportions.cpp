#include "posebake/solve/proportions.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake {
namespace {

constexpr float kShortestBone = 0.005F;

Vec3 trunk_forward(const TrunkPoints& trunk) {
  return unit_or((trunk.hip_line + trunk.shoulder_line).cross(trunk.top - trunk.hips), Vec3::Zero());
}

void measure_trunk(const Capture& capture, float scale, Proportions& result) {
  const auto typical = [&](const auto& measure) {
    return median(sampled(capture.frames(), [&](int frame) {
      return measure(frame, TrunkPoints(capture, frame, result.spine_curve));
    }));
  };
  const float curve = typical(
      [](int, const TrunkPoints& trunk) { return trunk_forward(trunk).dot(trunk.waist - trunk.hips); });
  result.spine_curve = std::clamp(curve, -0.04F * scale, 0.04F * scale);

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
      std::max(4 * kShortestBone, median_distance(capture, Point::LeftShoulder, Point::RightShoulder) / 2);

  PerBone<Vec3>& offset = result.skeleton.offset;
  offset[Bone::Spine] = {0, 0.35F * lower, 0};
  offset[Bone::Chest] = {0, 0.65F * lower, 0};
  offset[Bone::UpperChest] = {0, upper / 2, 0};
  offset[Bone::Neck] = Vec3(0, upper / 2, 0) + neck;
  for (const Side side : kSides) {
    offset[on(side, Bone::LeftShoulder)] = Vec3(0.15F * outwards(side) * half_width, upper / 2, 0) - neck;
    offset[on(side, Bone::LeftUpperArm)] = {0.85F * outwards(side) * half_width, 0, 0};
  }
}

}  // namespace

TrunkPoints::TrunkPoints(const Capture& capture, int frame, float spine_curve)
    : hips(capture.middle(frame, Point::LeftHip)),
      hip_line(unit_or(capture.across(frame, Point::LeftHip), Vec3::UnitX())),
      shoulder_line(unit_or(capture.across(frame, Point::LeftShoulder), hip_line)) {
  const Vec3 shoulders = capture.middle(frame, Point::LeftShoulder);
  neck = capture.has(Point::Neck) ? capture.at(frame, Point::Neck)
                                  : Vec3(shoulders + 0.08F * (shoulders - hips));
  top = midpoint(neck, shoulders);
  waist = midpoint(hips, top);
  if (!capture.has(Point::Spine)) return;
  waist = capture.at(frame, Point::Spine);
  if (capture.has(Point::Chest)) waist = midpoint(waist, capture.at(frame, Point::Chest));
  waist -= spine_curve * trunk_forward(*this);
}

Proportions measure_proportions(const Capture& capture) {
  Proportions result;
  Skeleton& skeleton = result.skeleton;
  const float scale = std::max(body_scale(capture), 0.02F);
  // No tracker measures the head, the feet or the fingers.
  skeleton = typical_skeleton();
  for (const Bone bone : kAllBones) {
    skeleton.offset[bone] *= scale;
    skeleton.tip[bone] *= scale;
  }
  measure_trunk(capture, scale, result);

  const float half_hips =
      std::max(kShortestBone, median_distance(capture, Point::LeftHip, Point::RightHip) / 2);
  for (const Limb& limb : kLimbs) {
    const auto bone = [&](Point from, Point to) -> Vec3 {
      return limb.along() * std::max(kShortestBone, bone_length(capture, from, to));
    };
    skeleton.offset[limb.lower()] = bone(limb.root(), limb.joint());
    skeleton.offset[limb.extremity()] = bone(limb.joint(), limb.end());
    if (limb.is_leg) skeleton.offset[limb.upper()] = {outwards(limb.side) * half_hips, 0, 0};
  }
  skeleton.offset[Bone::Hips] = {0, skeleton.leg_length() + kAnkleHeight * scale, 0};
  return result;
}

}  // namespace posebake
