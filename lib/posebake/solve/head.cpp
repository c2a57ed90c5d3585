#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// A nose lies ahead of the line from neck to crown by at least this sine.
constexpr float kLeastNoseLead = 0.08F;
/// The cosine of 25 degrees. A take counts as standing if the chest is that upright in this share of its
/// frames.
constexpr float kUprightChest = 0.9063078F;
constexpr double kLeastStandingShare = 0.1;

bool has_face(const PointTracks& points) {
  using enum Point;
  return std::ranges::all_of(std::array{Nose, LeftEye, RightEye, LeftEar, RightEar},
                             [&](Point point) { return points.has(point); });
}

/// The head's rotation as its points show it. Without a face, that is up to a constant pitch.
Quat seen_head(const PointTracks& points, int frame, const Quat& chest) {
  const bool has_nose = points.has(Point::Nose);
  if (has_nose && points.has(Point::LeftEar) && points.has(Point::RightEar)) {
    const Vec3 left = points.across(frame, Point::LeftEar);
    const Vec3& nose = points.at(frame, Point::Nose);
    const Vec3 face = has_face(points) ? midpoint(nose, points.middle(frame, Point::LeftEye)) : nose;
    return frame_from_left(left, (face - points.middle(frame, Point::LeftEar)).cross(left));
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

/// Returns the pitch by which the tracker's orientation usually lies below the head that its points show.
float use_orientation(Solving& job) {
  const Orientations& tracked = job.performer.orientations;
  std::vector<SeenTurn> seen(job.performer.frames());
  for (int frame = 0; frame < size_of(seen); ++frame)
    seen[frame] = seen_joint(job.world(frame, Bone::UpperChest), tracked.turn(frame, Bone::Head),
                             tracked.weight(frame, Bone::Head));
  const std::vector<Vec3> turns = steady(seen, job.performer.tracker.turn_error, job);
  std::vector<float> pitches;
  for (int frame = 0; frame < size_of(seen); ++frame) {
    const Quat head = job.world(frame, Bone::UpperChest) * from_rotation_vector(turns[frame]);
    pitches.push_back(
        twist_angle(std::exchange(job.world(frame, Bone::Head), head).conjugate() * head, Vec3::UnitX()));
  }
  return median(std::move(pitches));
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

  const float offset = seen && job.performer.orientations.has(Bone::Head) ? use_orientation(job) : 0;
  // Eyes and ears show where level is. Other points differ from tracker to tracker.
  const float level = has_face(points) ? offset - job.performer.tracker.face_pitch : usual_pitch(job);
  const Quat levelling = turn_about(Vec3::UnitX(), seen ? -level - radians(options.head.pitch_deg) : 0);
  parallel_frames(job.performer.frames(), [&](int frame) {
    const Quat& chest = job.world(frame, Bone::UpperChest);
    Quat& head = job.world(frame, Bone::Head);
    head = job.limiter.joint(frame, chest, head * levelling, Vec3::UnitY(), job.options.limits.neck_bend_deg,
                             job.options.limits.neck_twist_deg);
    job.world(frame, Bone::Neck) = blend(chest, head, 0.5F);
  });
}

}  // namespace posebake
