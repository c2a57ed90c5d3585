#include "posebake/fit/upturned_foot.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/sole.hpp"

namespace posebake {
namespace {

/// The sine by which a foot is past upright, as a rule, in a stretch in which it lies on its instep.
constexpr float kOnInstep = 0.2F;
/// An ankle points its toes by at most this much.
constexpr float kMostPointing = radians(72);

/// The least further pitch at which the foot reaches no more than `room` below its ankle; 0 if there is none.
float pitch_to_fit(const Sole& sole, const Quat& foot, const Quat& toes, float room) {
  const auto excess = [&](float pitch) {
    const Quat pointed = foot * turn_about(Vec3::UnitX(), pitch);
    return sole.depth(pointed, pointed * toes) - room;
  };
  if (excess(0) <= 0 || excess(kMostPointing) > 0) return 0;
  std::array<float, 2> ends{0, kMostPointing};
  while (ends[1] - ends[0] > 1e-3F) {
    const float middle = (ends[0] + ends[1]) / 2;
    ends[excess(middle) > 0 ? 0 : 1] = middle;
  }
  return ends[1];
}

}  // namespace

void lay_upturned_foot(Motion& motion, Side side) {
  const Limb leg{side, true};
  const Sole sole(motion.skeleton, side);
  const auto upness = [&](int frame) {
    return (motion.rotation(frame, Bone::Hips) * motion.rotation(frame, leg.upper()) *
            motion.rotation(frame, leg.lower()) * motion.rotation(frame, leg.extremity()) * Vec3::UnitY())
        .y();
  };
  for (const Span span : spans_where(motion.frames(), [&](int frame) { return upness(frame) <= 0; })) {
    const bool on_instep =
        median(sampled(span.length(), [&](int at) { return upness(span.begin + at); })) < -kOnInstep;
    for (int frame = span.begin; frame < span.end; ++frame) {
      const LimbPose pose = limb_pose(motion, frame, leg);
      const float room = std::max(pose.end.y(), sole.ankle_height());
      Quat& toes = motion.rotation(frame, on(side, Bone::LeftToes));
      if (on_instep) {
        motion.rotation(frame, leg.extremity()) *=
            turn_about(Vec3::UnitX(), pitch_to_fit(sole, pose.extremity, toes, room));
      } else if (Quat foot = pose.extremity, tips = foot * toes; sole.depth(foot, tips) > room) {
        sole.fit(room, false, foot, tips);
        motion.rotation(frame, leg.extremity()) = pose.lower.conjugate() * foot;
        toes = Quat::Identity();
      }
    }
  }
}

}  // namespace posebake
