#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/smoother.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {
namespace {

/// A foot that hangs free points its toes by this much.
constexpr float kRelaxedPitch = radians(15);
/// How far a planted foot can stay behind when its leg turns.
constexpr float kAnklePlay = radians(30);

/// The height of a standing ankle.
float standing_height(const Capture& capture, const Sole& sole) {
  if (capture.grounded) return sole.ankle_height();
  return percentile(sampled(capture.frames(),
                            [&](int frame) {
                              return std::min(capture.at(frame, Point::LeftAnkle).y(),
                                              capture.at(frame, Point::RightAnkle).y());
                            }),
                    0.25F);
}

/// The pitch at which the ball touches the floor when the ankle is `lift` above its standing height.
float tiptoe_pitch(const Sole& sole, float lift) {
  if (lift <= 0) return 0;
  const float radius = std::sqrt(square(sole.ball.y()) + square(sole.ball.z()));
  const float height = std::min(sole.ankle_height() + lift, 0.995F * radius);
  return arctangent(height, std::sqrt(square(radius) - square(height))) -
         arctangent(sole.ankle_height(), sole.ball.z());
}

/// From 0 to 1: how surely each frame's foot rests on the floor. It does when it is low and slow, and
/// its shin is not lying down.
std::vector<float> support(const Capture& capture, Side side, const Motion& motion, float standing) {
  const Point ankle = on(side, Point::LeftAnkle);
  const float scale = body_scale(capture);
  const int reach = capture.frames_in(0.05F);
  std::vector<float> shares(capture.frames());
  for (int frame = 0; frame < capture.frames(); ++frame) {
    const int before = std::max(0, frame - reach);
    const int after = std::min(capture.frames() - 1, frame + reach);
    const float speed = ground_length(capture.at(after, ankle) - capture.at(before, ankle)) *
                        static_cast<float>(capture.fps) / static_cast<float>(2 * reach) / scale;
    const float lift = (capture.at(frame, ankle).y() - standing) / scale;
    const float upright = (motion.rotation(frame, on(side, Bone::LeftLowerLeg)) * Vec3::UnitY()).y();
    shares[frame] = ease(0.18F, 0.08F, lift) * ease(1.6F, 0.5F, speed) * ease(0.1F, 0.45F, upright);
  }
  blur(shares, 0.025F * static_cast<float>(capture.fps));
  return shares;
}

/// Where the foot heads over the floor: where the knee does, but held while the foot is planted.
std::vector<float> headings(const Capture& capture, Side side, const Motion& motion) {
  std::vector<float> free(capture.frames());
  for (int frame = 0; frame < capture.frames(); ++frame) {
    const Quat& foot = motion.rotation(frame, on(side, Bone::LeftFoot));
    const Vec3 ahead = (foot * Vec3::UnitX()).cross(Vec3::UnitY());
    const float heading = arctangent(ahead.x(), ahead.z());
    free[frame] = frame == 0 ? heading : free[frame - 1] + wrap_angle(heading - free[frame - 1]);
  }
  if (capture.contacts.empty()) return free;

  Smoother<float> smoother(capture.frames());
  smoother.value = free;
  const float pace = square(static_cast<float>(capture.fps) / 30);
  for (int frame = 1; frame < capture.frames(); ++frame) {
    smoother.drag[frame] = capture.contacts[frame - 1][side] && capture.contacts[frame][side] ? 1e9F : pace;
  }
  smoother.release(capture.cuts);
  std::vector<float> held = smoother.solve();
  for (int frame = 0; frame < capture.frames(); ++frame) {
    held[frame] = std::clamp(held[frame], free[frame] - kAnklePlay, free[frame] + kAnklePlay);
  }
  return held;
}

}  // namespace

void solve_foot(const Capture& capture, Side side, Motion& motion) {
  const Sole sole(motion.skeleton, side);
  const float standing = standing_height(capture, sole);
  const std::vector<float> supported = support(capture, side, motion, standing);
  const std::vector<float> heading = headings(capture, side, motion);
  const Quat relaxed = turn_about(Vec3::UnitX(), kRelaxedPitch);

  for (int frame = 0; frame < capture.frames(); ++frame) {
    Quat& foot = motion.rotation(frame, on(side, Bone::LeftFoot));
    Quat& toes = motion.rotation(frame, on(side, Bone::LeftToes));
    const float lift = capture.at(frame, on(side, Point::LeftAnkle)).y() - standing;
    toes = foot = foot * relaxed;
    if (supported[frame] > 1e-3F) {
      const Quat flat = turn_about(Vec3::UnitY(), wrap_angle(heading[frame]));
      const float share = std::min(1.0F, 1.02F * supported[frame]);
      foot = blend(foot, flat * turn_about(Vec3::UnitX(), tiptoe_pitch(sole, lift)), share);
      toes = blend(toes, flat, share);
    }
    // A foot behind a lying shin rests on its instep or side, and must not be turned flat.
    if ((foot * Vec3::UnitY()).y() > 0) sole.fit(sole.ankle_height() + lift, true, foot, toes);
  }
}

}  // namespace posebake
