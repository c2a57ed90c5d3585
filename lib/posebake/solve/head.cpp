#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// The head's rotation as its points show it, up to a constant pitch that depends on the tracker.
Quat seen_head(const Capture& capture, int frame, const Quat& chest) {
  const bool has_nose = capture.has(Point::Nose);
  if (has_nose && capture.has(Point::LeftEar) && capture.has(Point::RightEar)) {
    const Vec3 left = capture.across(frame, Point::LeftEar);
    return frame_from_left(
        left, (capture.at(frame, Point::Nose) - capture.middle(frame, Point::LeftEar)).cross(left));
  }
  const Vec3 neck =
      capture.has(Point::Neck) ? capture.at(frame, Point::Neck) : capture.middle(frame, Point::LeftShoulder);
  const Point top = capture.has(Point::Crown)  ? Point::Crown
                    : capture.has(Point::Head) ? Point::Head
                                               : Point::Nose;
  if (!capture.has(top)) return chest;
  const Vec3 up = unit_or(capture.at(frame, top) - neck, chest * Vec3::UnitY());
  if (!has_nose || top == Point::Nose) return aimed(chest, Vec3::UnitY(), up);

  // A nose on or behind the line from neck to crown is a fault in depth; the chest then decides.
  const Vec3& nose = capture.at(frame, Point::Nose);
  const Vec3 chest_left = chest * Vec3::UnitX();
  Vec3 left = up.cross(nose - neck);
  left += chest_left * std::max(0.0F, 0.08F * (nose - neck).norm() - left.dot(chest_left));
  // Nose to crown turns with the skull alone, while neck to crown is longer and so steadier.
  return frame_from_left(left, up + unit_or(capture.at(frame, top) - nose, up));
}

void use_orientation(const Capture& capture, const OrientationOptions& options, Motion& motion) {
  std::vector<Quat> turns(motion.frames());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    turns[frame] = motion.rotation(frame, Bone::UpperChest).conjugate() * tracked(capture, frame, Bone::Head);
  }
  steady(turns, options.steady ? 3.0F : 0, capture);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    motion.rotation(frame, Bone::Head) = motion.rotation(frame, Bone::UpperChest) * turns[frame];
  }
}

/// How far the face points below level, in the axes of `turn`'s parent.
float pitch_of(const Quat& turn) {
  const Vec3 up = turn.conjugate() * Vec3::UnitY();
  return arctangent(-up.z(), up.y());
}

/// People who stand look level as a rule. Where the trunk is never upright, they look where it faces.
float usual_pitch(const Motion& motion) {
  std::vector<float> standing;
  std::vector<float> against_chest;
  for (int frame = 0; frame < motion.frames(); frame += sampling_step(motion.frames())) {
    const Quat& chest = motion.rotation(frame, Bone::UpperChest);
    const Quat& head = motion.rotation(frame, Bone::Head);
    against_chest.push_back(pitch_of(chest.conjugate() * head));
    if ((chest * Vec3::UnitY()).y() > std::cos(radians(25))) standing.push_back(pitch_of(head));
  }
  return median(10 * standing.size() >= against_chest.size() ? standing : against_chest);
}

}  // namespace

void solve_head(const Capture& capture, const SolveOptions& options, Limiter& limiter, Motion& motion) {
  const bool seen = options.head.enabled &&
                    (capture.has(Point::Nose) || capture.has(Point::Head) || capture.has(Point::Crown));
  parallel_frames(motion.frames(), [&](int frame) {
    const Quat& chest = motion.rotation(frame, Bone::UpperChest);
    motion.rotation(frame, Bone::Head) = seen ? seen_head(capture, frame, chest) : chest;
  });

  if (seen && is_tracked(capture, Bone::Head)) use_orientation(capture, options.orientations, motion);
  const Quat levelling =
      turn_about(Vec3::UnitX(), seen ? -usual_pitch(motion) - radians(options.head.pitch_deg) : 0);
  parallel_frames(motion.frames(), [&](int frame) {
    const Quat& chest = motion.rotation(frame, Bone::UpperChest);
    Quat& head = motion.rotation(frame, Bone::Head);
    head = limiter.joint(frame, chest, head * levelling, Vec3::UnitY(), limiter.options.neck_bend_deg,
                         limiter.options.neck_twist_deg);
    motion.rotation(frame, Bone::Neck) = blend(chest, head, 0.5F);
  });
}

}  // namespace posebake
