#include "posebake/solve/roll.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/fit/terms/limit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

/// From this bend on a triangle is no accident, whichever way it points.
constexpr float kWellBent = radians(25);
/// A triangle counts in full from this much more bend than a straight limb has.
constexpr float kBendRamp = radians(14);
/// How far a limb's roll wanders in a thirtieth of a second, as a standard deviation.
constexpr float kWander = radians(7);
/// In frames at 30 fps: how long a straight limb takes to drift back to its usual roll.
constexpr float kRelaxation = 25;
/// The weight of a roll that has to be met exactly, and the share of `exact_deg` from which that fades in.
constexpr float kExactWeight = 1e4F;
constexpr float kExactFrom = 0.6F;
/// The error of a tracker's own roll, and what each radian of a jump adds. It can report a straight arm
/// turned right over.
constexpr float kTrackedRollError = radians(15);
constexpr Ramp kPlausibleTrackedRoll{radians(95), radians(65)};
constexpr float kErrorPerJump = 3;

/// In radians a second. The natural roll turns this fast only near its singular direction.
constexpr Ramp kSuddenTurn{radians(100), radians(400)};
constexpr int kRollRounds = 3;

std::vector<float> held_roll(const std::vector<RollSighting>& seen, const RollOptions& options) {
  std::vector<float> rolls;
  rolls.reserve(seen.size());
  for (const RollSighting& now : seen)
    rolls.push_back(now.bend > radians(options.straight_deg) ? now.roll : rolls.empty() ? 0 : rolls.back());
  return rolls;
}

/// Legs keep their turnout when they straighten; arms have no such habit.
float usual_roll(const std::vector<RollSighting>& seen, const Limb& limb) {
  std::vector<float> rolls;
  for (int frame = 0; limb.is_leg && frame < size_of(seen); frame += sampling_step(size_of(seen))) {
    if (seen[frame].bend > kWellBent && std::abs(seen[frame].roll) < kPi / 2)
      rolls.push_back(seen[frame].roll);
  }
  return median(std::move(rolls));
}

float tracked_weight(const std::vector<RollSighting>& seen, int frame) {
  const RollSighting& now = seen[frame];
  if (now.tracked_weight == 0) return 0;
  float jump = 0;
  for (const int other : {std::max(0, frame - 1), std::min(size_of(seen) - 1, frame + 1)}) {
    if (seen[other].tracked_weight > 0)
      jump = std::max(jump, std::abs(wrap_angle(seen[other].tracked_roll - now.tracked_roll)));
  }
  return now.tracked_weight * kPlausibleTrackedRoll(std::abs(now.tracked_roll)) /
         (square(kTrackedRollError) + square(kErrorPerJump * jump));
}

}  // namespace

std::vector<float> fit_roll(const std::vector<RollSighting>& seen, const Limb& limb, Solving& job) {
  const RollOptions& options = job.options.roll;
  if (!options.enabled) return held_roll(seen, options);
  const int frames = size_of(seen);
  const Calibration& body = job.performer.calibration;
  const LimitOptions& limits = job.options.limits;
  const float range = radians(limb.is_leg ? limits.leg_roll_deg : limits.arm_roll_deg);
  // A joint that is `noise` out of place turns the triangle by noise / (lever * sine).
  const float upper = body.bone_length[limb.joint()];
  const float lower = body.bone_length[limb.end()];
  const float lever = upper * lower / std::max(upper + lower, 1e-6F);
  const float sharpness =
      lever / std::max(job.performer.error.noise[limb.joint()].norm(), kVisibleNoise * body.scale);
  const float straight = radians(options.straight_deg);
  const float exact = radians(options.exact_deg);

  std::vector<float> goal(frames);
  std::vector<float> weight(frames);
  for (int frame = 0; frame < frames; ++frame) {
    const RollSighting& now = seen[frame];
    goal[frame] = now.roll;
    weight[frame] = ease(straight, straight + kBendRamp, now.bend) * square(now.sine * sharpness);
    if (options.exact_deg < 180)
      weight[frame] += kExactWeight * square(square(ease(kExactFrom * exact, exact, now.bend)));
    if (limits.enabled || now.bend < kWellBent) {
      weight[frame] *= plausibility(now.roll, range);
    } else if (frame > 0 && seen[frame - 1].bend >= kWellBent) {
      goal[frame] = goal[frame - 1] + wrap_angle(now.roll - goal[frame - 1]);
    }
    if (const float extra = tracked_weight(seen, frame); extra > 0) {
      goal[frame] = now.tracked_roll +
                    wrap_angle(now.roll - now.tracked_roll) * weight[frame] / (weight[frame] + extra);
      weight[frame] += extra;
    }
  }

  // A limb passes through the direction in which its natural roll turns right over only by a fault in depth.
  // The steps make up for that turn, and each goal is taken the short way round from the fit before.
  const float usual = usual_roll(seen, limb);
  const float damping = options.steadiness * square(job.performer.fps() / 30 / kWander);
  std::vector<float> turns(frames, 0);
  for (int frame = 1; frame < frames; ++frame)
    turns[frame] =
        kSuddenTurn(std::abs(seen[frame].natural_step) * job.performer.fps()) * seen[frame].natural_step;
  CurveFit<float> fit(frames, body.cuts);
  std::vector<float> roll = goal;
  for (int round = 0; round < (limits.enabled ? kRollRounds : 2); ++round) {
    for (int frame = 0; frame < frames; ++frame) {
      const bool wraps = limits.enabled && round > 0;
      if (wraps && turns[frame] == 0) add_limit_term(fit, frame, roll[frame], range, damping);
      fit.add_step(frame, -turns[frame], damping);
      fit.add_goal(frame, wraps ? roll[frame] + wrap_angle(usual - roll[frame]) : usual,
                   1 / square(kWander * kRelaxation));
      const float off = wraps ? wrap_angle(goal[frame] - roll[frame]) : goal[frame] - roll[frame];
      fit.add_goal(frame, roll[frame] + off, weight[frame] * robust_weight(off, kOffCurve));
    }
    roll = fit.solve();
  }
  for (int frame = 0; limits.enabled && frame < frames; ++frame)
    job.limiter.note(frame, std::abs(seen[frame].roll) > range && seen[frame].bend > kWellBent
                                ? std::abs(wrap_angle(seen[frame].roll - roll[frame]))
                                : 0);
  return roll;
}

}  // namespace posebake
