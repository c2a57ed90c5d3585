#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// Hertz. A tracked head moves no faster against the chest.
constexpr float kHeadBandwidth = 3;
/// A nose lies ahead of the line from neck to crown by at least this sine.
constexpr float kLeastNoseLead = 0.08F;
/// The cosine of 25 degrees. A take counts as standing if the chest is that upright in this share of its
/// frames.
constexpr float kUprightChest = 0.9063078F;
constexpr double kLeastStandingShare = 0.1;

/// The head's rotation as its points show it, up to a constant pitch that depends on the tracker.
Quat seen_head(const PointTracks& points, int frame, const Quat& chest) {
  const bool has_nose = points.has(Point::Nose);
  if (has_nose && points.has(Point::LeftEar) && points.has(Point::RightEar)) {
    const Vec3 left = points.across(frame, Point::LeftEar);
    return frame_from_left(
        left, (points.at(frame, Point::Nose) - points.middle(frame, Point::LeftEar)).cross(left));
  }
  const Vec3 neck =
      points.has(Point::Neck) ? points.at(frame, Point::Neck) : points.middle(frame, Point::LeftShoulder);
  const Point top = points.has(Point::Crown)  ? Point::Crown
                    : points.has(Point::Head) ? Point::Head
                                              : Point::Nose;
  if (!points.has(top)) return chest;
  const Vec3 up = unit_or(points.at(frame, top) - neck, chest * Vec3::UnitY());
  if (!has_nose || top == Point::Nose) return aimed(chest, Vec3::UnitY(), up);

  // A nose on or behind the line from neck to crown is a fault in depth; the chest then decides.
  const Vec3& nose = points.at(frame, Point::Nose);
  const Vec3 chest_left = chest * Vec3::UnitX();
  Vec3 left = up.cross(nose - neck);
  left += chest_left * std::max(0.0F, kLeastNoseLead * (nose - neck).norm() - left.dot(chest_left));
  // Nose to crown turns with the skull alone, while neck to crown is longer and so steadier.
  return frame_from_left(left, up + unit_or(points.at(frame, top) - nose, up));
}

void use_orientation(Solving& job) {
  const Orientations& tracked = job.performer.orientations;
  std::vector<SeenTurn> seen(job.performer.frames());
  for (int frame = 0; frame < size_of(seen); ++frame)
    seen[frame] = {job.world(frame, Bone::UpperChest).conjugate() * tracked.turn(frame, Bone::Head),
                   tracked.weight(frame, Bone::Head)};
  const std::vector<Quat> turns =
      steady(seen, job.options.orientations.steady ? kHeadBandwidth : 0, job.performer);
  for (int frame = 0; frame < size_of(seen); ++frame)
    job.world(frame, Bone::Head) = job.world(frame, Bone::UpperChest) * turns[frame];
}

/// How far the face points below level, in the axes of `turn`'s parent.
float pitch_of(const Quat& turn) {
  const Vec3 up = turn.conjugate() * Vec3::UnitY();
  return arctangent(-up.z(), up.y());
}

/// People who stand look level as a rule. Where the trunk is never upright, they look where it faces.
float usual_pitch(const Solving& job) {
  std::vector<float> standing;
  std::vector<float> against_chest;
  for (int frame = 0; frame < job.performer.frames(); frame += sampling_step(job.performer.frames())) {
    const Quat& chest = job.world(frame, Bone::UpperChest);
    const Quat& head = job.world(frame, Bone::Head);
    against_chest.push_back(pitch_of(chest.conjugate() * head));
    if ((chest * Vec3::UnitY()).y() > kUprightChest) standing.push_back(pitch_of(head));
  }
  return median(size_of(standing) >= kLeastStandingShare * size_of(against_chest) ? standing : against_chest);
}

}  // namespace

void solve_head(Solving& job) {
  const PointTracks& points = job.performer.points;
  const SolveOptions& options = job.options;
  const bool seen = options.head.enabled &&
                    (points.has(Point::Nose) || points.has(Point::Head) || points.has(Point::Crown));
  parallel_frames(job.performer.frames(), [&](int frame) {
    const Quat& chest = job.world(frame, Bone::UpperChest);
    job.world(frame, Bone::Head) = seen ? seen_head(points, frame, chest) : chest;
  });

  if (seen && job.performer.orientations.has(Bone::Head)) use_orientation(job);
  const Quat levelling =
      turn_about(Vec3::UnitX(), seen ? -usual_pitch(job) - radians(options.head.pitch_deg) : 0);
  parallel_frames(job.performer.frames(), [&](int frame) {
    const Quat& chest = job.world(frame, Bone::UpperChest);
    Quat& head = job.world(frame, Bone::Head);
    head = job.limiter.joint(frame, chest, head * levelling, Vec3::UnitY(), job.options.limits.neck_bend_deg,
                             job.options.limits.neck_twist_deg);
    job.world(frame, Bone::Neck) = blend(chest, head, 0.5F);
  });
}

}  // namespace posebake
