#include "posebake/solve/steady.hpp"

#include "posebake/fit/curve_fit.hpp"

namespace posebake {
namespace {

/// With this error, movement of up to this many hertz is kept. A smaller error keeps faster movement.
constexpr float kUsualTurnError = radians(5);
constexpr float kTurnBandwidth = 3;
/// The weight of the guess, against 1 for a frame that was seen with the usual error.
constexpr float kGuessWeight = 0.003F;
/// The share of damping that keeps a bridge over a gap from overshooting.
constexpr float kDamping = 0.2F;
/// No joint turns right round.
constexpr Ramp kPlausibleTurn{radians(170), radians(130)};

}  // namespace

SeenTurn seen_joint(const Quat& guess, const Quat& seen, float weight) {
  const Vec3 turn = weight > 0 ? rotation_vector(guess.conjugate() * seen) : Vec3::Zero();
  return {turn, weight * kPlausibleTurn(turn.norm())};
}

std::vector<Vec3> steady(const std::vector<SeenTurn>& seen, float error, const Solving& job) {
  const int frames = size_of(seen);
  const float fps = job.performer.fps();
  const bool smooths = job.options.orientations.steady && !job.options.orientations.only;
  const float precision = 1 / (square(smooths ? error / kUsualTurnError : 0) + 1e-10F);
  std::vector<float> weights(frames);
  std::vector<Vec3> curve(frames);
  for (int frame = 0; frame < frames; ++frame) {
    curve[frame] = seen[frame].turn;
    weights[frame] = precision * seen[frame].weight;
    if (frame == 0 || seen[frame].weight == 0 || seen[frame - 1].weight == 0) continue;
    for (const int end : {frame - 1, frame})
      weights[end] *=
          robust_weight((curve[frame] - curve[frame - 1]).norm(), kOffCurve * std::max(1.0F, 30 / fps));
  }
  CurveFit<Lanes> fit(frames, job.performer.calibration.cuts);
  const float stiffness = stiffness_for(kTurnBandwidth, fps);
  for (int round = 0; round < (smooths ? 3 : 1); ++round) {
    fit.add_smoothness(kDamping * std::sqrt(stiffness), stiffness);
    for (int frame = 0; frame < frames; ++frame) {
      const float off = (seen[frame].turn - curve[frame]).norm();
      fit.add_goal(frame, Lanes::Zero(), Lanes::Constant(kGuessWeight));
      fit.add_goal(frame, to_lanes(seen[frame].turn),
                   Lanes::Constant(weights[frame] * square(robust_weight(off, kOffCurve))));
    }
    std::ranges::transform(fit.solve(), curve.begin(), to_vec3);
  }
  return curve;
}

}  // namespace posebake
