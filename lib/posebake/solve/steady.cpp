#include "posebake/solve/steady.hpp"

#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// A step of this size in a thirtieth of a second halves a frame's weight, and lying this far off the curve
/// quarters it.
constexpr float kJump = radians(20);
constexpr float kOffCurve = radians(30);
/// The weight of the rest pose, against 1 for a frame that was seen.
constexpr float kRestWeight = 0.003F;
/// The share of damping that keeps a bridge over a gap from overshooting.
constexpr float kDamping = 0.2F;
/// No joint turns right round.
constexpr Ramp kPlausibleTurn{radians(170), radians(130)};
constexpr int kSteadyingRounds = 3;

std::vector<Lanes> steadied(const std::vector<Lanes>& seen, const std::vector<float>& given, float hertz,
                            const Performer& performer) {
  if (hertz <= 0) return seen;
  const int frames = size_of(seen);
  std::vector<float> weights = given;
  for (int frame = 1; frame < frames; ++frame) {
    if (given[frame] == 0 || given[frame - 1] == 0) continue;
    for (const int end : {frame - 1, frame})
      weights[end] *= robust_weight((seen[frame] - seen[frame - 1]).matrix().norm(),
                                    kJump * std::max(1.0F, 30 / performer.fps()));
  }
  CurveFit<Lanes> fit(frames, performer.calibration.cuts);
  const float stiffness = stiffness_for(hertz, performer.fps());
  std::vector<Lanes> curve = seen;
  for (int round = 0; round < kSteadyingRounds; ++round) {
    fit.add_smoothness(kDamping * std::sqrt(stiffness), stiffness);
    for (int frame = 0; frame < frames; ++frame) {
      fit.add_goal(frame, Lanes::Zero(), Lanes::Constant(kRestWeight));
      fit.add_goal(
          frame, seen[frame],
          Lanes::Constant(weights[frame] *
                          square(robust_weight((seen[frame] - curve[frame]).matrix().norm(), kOffCurve))));
    }
    curve = fit.solve();
  }
  return curve;
}

}  // namespace

std::vector<Quat> steady(const std::vector<SeenTurn>& turns, float hertz, const Performer& performer) {
  std::vector<Lanes> seen(turns.size(), Lanes::Zero());
  std::vector<float> weights(turns.size());
  for (std::size_t frame = 0; frame < turns.size(); ++frame) {
    if (turns[frame].weight > 0) seen[frame] = to_lanes(rotation_vector(turns[frame].turn));
    weights[frame] = turns[frame].weight * kPlausibleTurn(seen[frame].matrix().norm());
  }
  std::vector<Quat> result;
  result.reserve(turns.size());
  for (const Lanes& turn : steadied(seen, weights, hertz, performer))
    result.push_back(from_rotation_vector(to_vec3(turn)));
  return result;
}

void steady(std::vector<float>& angles, const std::vector<float>& weights, float hertz,
            const Performer& performer) {
  std::vector<Lanes> seen(angles.size(), Lanes::Zero());
  for (std::size_t frame = 0; frame < angles.size(); ++frame)
    seen[frame][0] = weights[frame] > 0 ? angles[frame] : 0;
  seen = steadied(seen, weights, hertz, performer);
  for (std::size_t frame = 0; frame < angles.size(); ++frame) angles[frame] = seen[frame][0];
}

}  // namespace posebake
