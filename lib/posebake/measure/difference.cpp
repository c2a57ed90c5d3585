#include "posebake/measure/difference.hpp"

#include <fmt/format.h>

#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

bool has(const Compared& side, Bone bone) {
  return index_of(bone) < side.motion.skeleton.bone_count() && std::ranges::count(side.lacking, bone) == 0;
}

bool moves_fingers(const Motion& motion) {
  constexpr float kRounding = 1e-3F;  // Radians.
  for (int frame = 1; frame < motion.frames(); ++frame) {
    for (const Bone bone : motion.skeleton.bones().subspan(kBodyBoneCount)) {
      if (!(angle_between(motion.rotation(frame, bone), motion.rotation(0, bone)) < kRounding)) return true;
    }
  }
  return false;
}

/// Between the hip joints, from the height of a standing ankle, in legs: the same on any rig.
Vec3 hips_in_legs(const WorldPose& pose, const Skeleton& skeleton) {
  const Vec3 hips = midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]);
  return (hips - Vec3(0, skeleton.rest_position(Bone::LeftFoot).y(), 0)) / skeleton.leg_length();
}

/// Both run at one rate.
void measure(const Motion& expected, const Motion& actual, const std::vector<Bone>& bones, double own_fps,
             Difference& result) {
  result.fps = expected.fps;
  for (int frame = 0; frame < std::min(expected.frames(), actual.frames()); ++frame) {
    const WorldPose a = world_pose(expected, frame);
    const WorldPose b = world_pose(actual, frame);
    const auto note = [&](Bone bone, float error, float& in_frame, WorstError& worst) {
      in_frame = std::max(in_frame, error);
      if (error > worst.value) worst = {error, bone, nearest_int(frame * own_fps / expected.fps)};
    };
    float& angle = result.angles_deg.emplace_back();
    float& distance = result.distances_mm.emplace_back();
    for (const Bone bone : bones) {
      // A turned bone turns all below it by as much. Rounding must not shift the blame onto those.
      const float error = degrees(angle_between(a.rotation[bone], b.rotation[bone]));
      if (error > 1.001F * angle + 1e-3F || angle == 0) note(bone, error, angle, result.angle_deg);
      if (result.same_skeleton)
        note(bone, 1000 * (a.position[bone] - b.position[bone]).norm(), distance, result.distance_mm);
    }
    if (result.same_skeleton) continue;
    const float legs = (hips_in_legs(a, expected.skeleton) - hips_in_legs(b, actual.skeleton)).norm();
    note(Bone::Hips, 1000 * legs * expected.skeleton.leg_length(), distance, result.distance_mm);
  }
}

void judge(const Compared& expected, const Compared& actual, const Tolerance& tolerance, Difference& result) {
  const Motion& a = expected.motion;
  const Motion& b = actual.motion;
  if (std::abs(result.expected_seconds - result.actual_seconds) > 0.51 / std::min(a.fps, b.fps)) {
    result.reasons.push_back(fmt::format("the length is {:.3f} s ({}), not {:.3f} s ({})",
                                         result.actual_seconds, counted(b.frames(), "frame"),
                                         result.expected_seconds, counted(a.frames(), "frame")));
  }
  if (const std::vector<Bone>& missing = result.missing_bones; !missing.empty()) {
    result.reasons.push_back(
        fmt::format("{}{} is only in the {} motion", name_of(missing.front()),
                    missing.size() > 1 ? fmt::format(", like {} more,", missing.size() - 1) : "",
                    has(expected, missing.front()) ? "expected" : "actual"));
  }
  const auto check = [&](const WorstError& worst, double most, const char* how, const char* unit) {
    if (worst.value > most)
      result.reasons.push_back(fmt::format("{} is {} by {:.2f} {} in frame {}", name_of(worst.bone), how,
                                           worst.value, unit, worst.frame));
  };
  check(result.angle_deg, tolerance.angle_deg, "turned", "degrees");
  check(result.distance_mm, tolerance.distance_mm, "moved", "mm");
}

}  // namespace

Difference compare(const Compared& expected, const Compared& actual, const Tolerance& tolerance) {
  const Motion& a = expected.motion;
  const Motion& b = actual.motion;
  Difference result{.expected_seconds = a.frames() / a.fps, .actual_seconds = b.frames() / b.fps};
  // A rig's fingers hold a relaxed pose where the source has none, so beside that source they are no
  // difference.
  const bool fingers_are_held =
      a.skeleton.has_fingers != b.skeleton.has_fingers && !moves_fingers(a) && !moves_fingers(b);
  std::vector<Bone> shared;
  for (const Bone bone : kAllBones) {
    const bool is_excused =
        is_finger(bone) ? fingers_are_held : (has(expected, bone) ? actual : expected).lacks_by_format;
    if (has(expected, bone) && has(actual, bone)) {
      shared.push_back(bone);
      result.same_skeleton &=
          bone == Bone::Hips || (a.skeleton.offset[bone] - b.skeleton.offset[bone]).norm() < 0.001F;
    } else if (has(expected, bone) != has(actual, bone) && !is_excused) {
      result.missing_bones.push_back(bone);
    }
  }

  if (a.fps == b.fps) {
    measure(a, b, shared, a.fps, result);
  } else {
    Difference other = result;
    measure(a, resampled(b, a.fps), shared, a.fps, result);
    measure(resampled(a, b.fps), b, shared, a.fps, other);
    if (other.size() < result.size()) result = std::move(other);
  }
  judge(expected, actual, tolerance, result);
  return result;
}

}  // namespace posebake
