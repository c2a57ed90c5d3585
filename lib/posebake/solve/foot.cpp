#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/smoother.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// A foot that hangs free points its toes by this much.
constexpr float kRelaxedPitch = radians(15);
/// How far a planted foot can stay behind when its leg turns.
constexpr float kAnklePlay = radians(30);

bool is_foot_seen(const Capture& capture, Side side) {
  return capture.has(on(side, Point::LeftToe)) || is_tracked(capture, on(side, Bone::LeftFoot));
}

/// The foot against the shin as the tracker has it, with its weight as its length, up to a constant pitch.
Quat seen_foot(const Capture& capture, Side side, int frame, const Quat& shin) {
  if (const Quat turn = tracked(capture, frame, on(side, Bone::LeftFoot)); turn.squaredNorm() > 0)
    return shin.conjugate() * turn;
  const Point toe = on(side, Point::LeftToe);
  const Point back = on(side, capture.has(on(side, Point::LeftHeel)) ? Point::LeftHeel : Point::LeftAnkle);
  if (!capture.has(toe)) return {0, 0, 0, 0};
  const Vec3 ahead = shin.conjugate() * (capture.at(frame, toe) - capture.at(frame, back));
  // Its pitch in the shin's own plane, and then its turn out of that plane.
  const Quat pitched = turn_about(Vec3::UnitX(), arctangent(-ahead.y(), ahead.z()));
  return weighted(aimed(pitched, Vec3::UnitZ(), ahead),
                  std::min(capture.trust(frame, toe), capture.trust(frame, back)));
}

/// Where on the foot a tracker puts its points varies, so the pitch of the lower foot counts as flat.
float flat_pitch(const Capture& capture, Side side, const std::vector<Quat>& turns, const Motion& motion) {
  std::vector<float> pitches;
  for (int frame = 0; frame < capture.frames(); frame += sampling_step(capture.frames())) {
    const float above = capture.across(frame, Point::LeftAnkle).y() * outwards(side);
    const Quat& shin = motion.rotation(frame, on(side, Bone::LeftLowerLeg));
    if (turns[frame].squaredNorm() == 0 || above > 0.03F || (shin * Vec3::UnitY()).y() < 0.7F) continue;
    const Vec3 ahead = shin * turns[frame].normalized() * Vec3::UnitZ();
    pitches.push_back(arctangent(-ahead.y(), ground_length(ahead)));
  }
  return median(std::move(pitches));
}

/// Turns the foot as it would be without a floor.
void hang_foot(const Capture& capture, Side side, const OrientationOptions& options, Limiter& limiter,
               Motion& motion) {
  const Bone foot = on(side, Bone::LeftFoot);
  if (!is_foot_seen(capture, side)) {
    const Quat relaxed = turn_about(Vec3::UnitX(), kRelaxedPitch);
    for (int frame = 0; frame < capture.frames(); ++frame) motion.rotation(frame, foot) *= relaxed;
    return;
  }
  std::vector<Quat> turns(capture.frames());
  for (int frame = 0; frame < capture.frames(); ++frame)
    turns[frame] = seen_foot(capture, side, frame, motion.rotation(frame, foot));
  const Quat flatten = turn_about(Vec3::UnitX(), -flat_pitch(capture, side, turns, motion));
  for (Quat& turn : turns) turn *= flatten;
  steady(turns, options.steady ? 3.5F : 0, capture);
  for (int frame = 0; frame < capture.frames(); ++frame) {
    Quat& shin = motion.rotation(frame, foot);
    shin = limiter.joint(frame, shin, shin * turns[frame], Vec3::UnitY(), limiter.options.ankle_deg,
                         limiter.options.ankle_deg * 0.75F);
  }
}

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
  const bool is_seen = is_foot_seen(capture, side);
  std::vector<float> shares(capture.frames());
  for (int frame = 0; frame < capture.frames(); ++frame) {
    const int before = std::max(0, frame - reach);
    const int after = std::min(capture.frames() - 1, frame + reach);
    const float speed = ground_length(capture.at(after, ankle) - capture.at(before, ankle)) *
                        static_cast<float>(capture.fps) / static_cast<float>(2 * reach) / scale;
    const float lift = (capture.at(frame, ankle).y() - standing) / scale;
    const float upright = (motion.rotation(frame, on(side, Bone::LeftLowerLeg)) * Vec3::UnitY()).y();
    // Only a foot that nobody tracks is taken to reach for the floor with its toes.
    const bool planted = !capture.contacts.empty() && capture.contacts[frame][side];
    shares[frame] = (is_seen && !planted ? ease(0.05F, 0.02F, lift) : ease(0.18F, 0.08F, lift)) *
                    ease(1.6F, 0.5F, speed) * ease(0.1F, 0.45F, upright);
  }
  blur(shares, 0.025F * static_cast<float>(capture.fps));
  return shares;
}

/// Where the foot heads over the floor: where it would in the air, but held while the foot is planted.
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

void solve_foot(const Capture& capture, Side side, const SolveOptions& options, Limiter& limiter,
                Motion& motion) {
  hang_foot(capture, side, options.orientations, limiter, motion);
  const Sole sole(motion.skeleton, side);
  const float standing = standing_height(capture, sole);
  const std::vector<float> supported = support(capture, side, motion, standing);
  const std::vector<float> heading = headings(capture, side, motion);

  for (int frame = 0; frame < capture.frames(); ++frame) {
    Quat& foot = motion.rotation(frame, on(side, Bone::LeftFoot));
    Quat& toes = motion.rotation(frame, on(side, Bone::LeftToes));
    const float lift = capture.at(frame, on(side, Point::LeftAnkle)).y() - standing;
    toes = foot;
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
