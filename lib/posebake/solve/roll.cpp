#include "posebake/solve/roll.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/smoother.hpp"

namespace posebake {
namespace {

/// From this bend on a triangle is no accident, whichever way it points.
constexpr float kWellBent = radians(25);
/// How far a limb's roll wanders in a thirtieth of a second, as a standard deviation.
constexpr float kWander = radians(7);
/// In frames at 30 fps: how long a straight limb takes to drift back to its usual roll.
constexpr float kRelaxation = 25;

std::vector<float> held_roll(const std::vector<RollSighting>& seen, const RollOptions& options) {
  std::vector<float> rolls;
  rolls.reserve(seen.size());
  float roll = 0;
  for (const RollSighting& sighting : seen) {
    if (sighting.bend > radians(options.straight_deg)) roll = sighting.roll;
    rolls.push_back(roll);
  }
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

/// A tracker's own roll is good for legs and doubtful for a straight arm, which it can report turned
/// right over. It counts for less where it jumps.
float tracked_trust(const std::vector<RollSighting>& seen, int frame, const Limb& limb) {
  const RollSighting& now = seen[frame];
  if (now.tracked_weight == 0) return 0;
  float jump = 0;
  for (const int other : {std::max(0, frame - 1), std::min(size_of(seen) - 1, frame + 1)}) {
    if (seen[other].tracked_weight > 0)
      jump = std::max(jump, std::abs(wrap_angle(seen[other].tracked_roll - now.tracked_roll)));
  }
  const float plausible = ease(radians(95), radians(65), std::abs(now.tracked_roll));
  return now.tracked_weight * plausible / (square(radians(limb.is_leg ? 12.0F : 20.0F)) + square(3 * jump));
}

}  // namespace

std::vector<float> steady_roll(const std::vector<RollSighting>& seen, const Capture& capture,
                               const Limb& limb, const RollOptions& options, Limiter& limiter) {
  if (!options.enabled) return held_roll(seen, options);
  const int frames = size_of(seen);
  const LimitOptions& limits = limiter.options;
  const float range = radians(limb.is_leg ? limits.leg_roll_deg : limits.arm_roll_deg);
  const float pace = static_cast<float>(capture.fps) / 30;
  const float scale = body_scale(capture);
  // A joint that is `noise` out of place turns the triangle by noise / (lever * sine).
  const float noise = std::max(capture.noise[limb.joint()].norm(), 0.0015F * scale);
  const float sharpness = (limb.is_leg ? 0.2F : 0.13F) * scale / noise;
  const float drag = options.steadiness * pace * pace / square(kWander);
  const float pull = 1 / square(kWander * kRelaxation);
  const float usual = usual_roll(seen, limb);
  const float straight = radians(options.straight_deg);
  const float exact = radians(options.exact_deg);

  std::vector<float> roll(frames);
  std::vector<float> trust(frames);
  for (int frame = 0; frame < frames; ++frame) {
    const RollSighting& now = seen[frame];
    roll[frame] = now.roll;
    trust[frame] = ease(straight, straight + radians(14), now.bend) * square(now.sine * sharpness);
    if (options.exact_deg < 180) trust[frame] += 1e4F * square(square(ease(0.6F * exact, exact, now.bend)));
    if (limits.enabled || now.bend < kWellBent) {
      // Far out of range, it is the joint that seems to bend backwards, not the limb that has rolled over.
      trust[frame] *=
          ease(std::min(range + radians(40), kPi + 0.01F), std::min(range, kPi), std::abs(now.roll));
    } else if (frame > 0 && seen[frame - 1].bend >= kWellBent) {
      roll[frame] = roll[frame - 1] + wrap_angle(now.roll - roll[frame - 1]);
    }
    if (const float extra = tracked_trust(seen, frame, limb); extra > 0) {
      roll[frame] =
          now.tracked_roll + wrap_angle(now.roll - now.tracked_roll) * trust[frame] / (trust[frame] + extra);
      trust[frame] += extra;
    }
  }

  Smoother<float> smoother(frames);
  std::ranges::fill(smoother.drag, drag);
  smoother.release(capture.cuts);
  const auto solve = [&]() -> const std::vector<float>& {
    for (int frame = 0; frame < frames; ++frame) {
      smoother.trust[frame] = trust[frame] + pull;
      smoother.value[frame] = (trust[frame] * roll[frame] + pull * usual) / smoother.trust[frame];
    }
    return smoother.solve();
  };
  // A second pass distrusts what the first could not follow.
  const std::vector<float>& first = solve();
  for (int frame = 0; frame < frames; ++frame)
    trust[frame] /= 1 + square((roll[frame] - first[frame]) / radians(30));
  roll = solve();

  if (!limits.enabled) return roll;
  for (int frame = 0; frame < frames; ++frame) roll[frame] = limiter.angle(frame, roll[frame], -range, range);
  return roll;
}

}  // namespace posebake
