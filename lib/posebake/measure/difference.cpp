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

/// Radians. A file's digits can turn a bone by less.
constexpr float kRoundingAngle = 1e-3F;
/// Metres. It is just under the length that an FBX gives to a bone that has none.
constexpr float kRoundingLength = 0.0009F;

/// Such a bone only fills a place in its format, and shows nothing.
bool never_turns(const Motion& motion, Bone bone) {
  for (int frame = 0; frame < motion.frames(); ++frame) {
    if (!(angle_of(motion.rotation(frame, bone)) < kRoundingAngle)) return false;
  }
  return true;
}

/// A format with clips keys a loop's first pose again at its end.
bool ends_with_first_pose(const Motion& motion) {
  return std::ranges::all_of(motion.skeleton.bones(), [&](Bone bone) {
    return angle_between(motion.rotation(0, bone), motion.rotation(motion.frames() - 1, bone)) <
           kRoundingAngle;
  });
}

bool moves_fingers(const Motion& motion) {
  for (int frame = 1; frame < motion.frames(); ++frame) {
    for (const Bone bone : motion.skeleton.bones().subspan(kBodyBoneCount)) {
      if (!(angle_between(motion.rotation(frame, bone), motion.rotation(0, bone)) < kRoundingAngle))
        return true;
    }
  }
  return false;
}

/// Metres between the two figures' hip joints, at the size of the expected leg. A retargeted motion is scaled
/// about the height of a standing ankle, and one in another unit about the floor, so the nearer one counts.
float hips_apart(const WorldPose& a, const Skeleton& expected, const WorldPose& b, const Skeleton& actual) {
  const auto hips = [](const WorldPose& pose) {
    return midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]);
  };
  const float scale = expected.leg_length() / actual.leg_length();
  const Vec3 apart = hips(a) - scale * hips(b);
  const float ankles =
      expected.rest_position(Bone::LeftFoot).y() - scale * actual.rest_position(Bone::LeftFoot).y();
  return std::min(apart.norm(), (apart - Vec3(0, ankles, 0)).norm());
}

/// Both run at one rate.
void measure(const Motion& expected, const Motion& actual, const std::vector<Bone>& bones, double own_fps,
             bool is_one_format, Difference& result) {
  result.fps = expected.fps;
  result.face = compare_faces(expected, actual, is_one_format);
  for (int* frame : {&result.face.weight_frame, &result.face.gaze_frame})
    *frame = nearest_int(*frame * own_fps / expected.fps);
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
      if (!result.is_hips_only)
        note(bone, 1000 * (a.position[bone] - b.position[bone]).norm(), distance, result.distance_mm);
    }
    if (result.is_hips_only)
      note(Bone::Hips, 1000 * hips_apart(a, expected.skeleton, b, actual.skeleton), distance,
           result.distance_mm);
  }
}

bool last_as_long(const Compared& expected, const Compared& actual) {
  const Motion& a = expected.motion;
  const Motion& b = actual.motion;
  if (a.frames() == 1 && b.frames() == 1) return true;  // A single pose may not have a rate.
  if (expected.format != actual.format && a.fps == b.fps && std::abs(a.frames() - b.frames()) == 1)
    return ends_with_first_pose(a.frames() > b.frames() ? a : b);
  return std::abs(a.frames() / a.fps - b.frames() / b.fps) <= 0.51 / std::min(a.fps, b.fps);
}

/// Names the joint, or the end of a bone, whose distance from the joint before has changed most.
void judge_lengths(const Skeleton& a, const Skeleton& b, const std::vector<Bone>& bones, double most_mm,
                   Difference& result) {
  std::string reason;
  const auto check = [&](const Vec3& expected, const Vec3& actual, const std::string& from_to) {
    const double change_mm = 1000 * std::abs(actual.norm() - expected.norm());
    if (change_mm <= most_mm) return;
    most_mm = change_mm;
    reason =
        fmt::format("{} is {:.1f} mm, not {:.1f} mm", from_to, 1000 * actual.norm(), 1000 * expected.norm());
  };
  for (const Bone bone : bones) {
    if (bone != Bone::Hips) check(a.offset[bone], b.offset[bone], "the bone that ends at " + name_of(bone));
    if (!next_of(bone)) check(a.tip[bone], b.tip[bone], "the length of " + name_of(bone));
  }
  if (!reason.empty()) result.reasons.push_back(reason);
}

void judge(const Compared& expected, const Compared& actual, const Tolerance& tolerance, Difference& result) {
  const Motion& a = expected.motion;
  const Motion& b = actual.motion;
  if (!last_as_long(expected, actual)) {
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
  const FaceDifference& face = result.face;
  if (!(face.weight <= tolerance.weight))
    result.reasons.push_back(fmt::format("the expression {} differs by {:.2f} in frame {}",
                                         quote(face.channel), face.weight, face.weight_frame));
  if (!(face.gaze_deg <= tolerance.gaze_deg))
    result.reasons.push_back(
        fmt::format("the gaze is turned by {:.2f} degrees in frame {}", face.gaze_deg, face.gaze_frame));
}

}  // namespace

double excess(const WorstError& error, double tolerance) {
  constexpr double kFinestTolerance = 1e-6;  // Errors can be ranked even where none is tolerated.
  return error.value / std::max(tolerance, kFinestTolerance);
}

Difference compare(const Compared& expected, const Compared& actual, const Tolerance& tolerance) {
  const Motion& a = expected.motion;
  const Motion& b = actual.motion;
  Difference result{.expected_seconds = a.frames() / a.fps, .actual_seconds = b.frames() / b.fps};
  // A rig's fingers hold a relaxed pose where the source has none, so beside that source they are no
  // difference.
  const bool fingers_are_held =
      a.skeleton.has_fingers != b.skeleton.has_fingers && !moves_fingers(a) && !moves_fingers(b);
  const bool is_one_format = expected.format == actual.format;
  const auto is_excused = [&](Bone bone, const Motion& with, const Compared& without) {
    return (is_finger(bone) ? fingers_are_held : without.lacks_by_format) ||
           (!is_one_format && never_turns(with, bone));
  };
  std::vector<Bone> shared;
  for (const Bone bone : kAllBones) {
    if (has(expected, bone) && has(actual, bone)) {
      shared.push_back(bone);
      result.same_skeleton &=
          bone == Bone::Hips || (a.skeleton.offset[bone] - b.skeleton.offset[bone]).norm() < kRoundingLength;
    } else if (has(expected, bone) ? !is_excused(bone, a, actual)
                                   : has(actual, bone) && !is_excused(bone, b, expected)) {
      result.missing_bones.push_back(bone);
    }
  }
  result.is_hips_only = !result.same_skeleton && !is_one_format;
  if (is_one_format) judge_lengths(a.skeleton, b.skeleton, shared, tolerance.distance_mm, result);

  if (a.fps == b.fps) {
    measure(a, b, shared, a.fps, is_one_format, result);
  } else {
    Difference other = result;
    measure(a, resampled(b, a.fps), shared, a.fps, is_one_format, result);
    measure(resampled(a, b.fps), b, shared, a.fps, is_one_format, other);
    if (other.size({}) < result.size({})) result = std::move(other);
  }
  judge(expected, actual, tolerance, result);
  return result;
}

}  // namespace posebake
