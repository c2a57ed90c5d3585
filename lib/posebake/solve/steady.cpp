#include "posebake/solve/steady.hpp"

#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/smoother.hpp"

namespace posebake {
namespace {

/// A step of this size in a thirtieth of a second halves a frame's weight.
constexpr float kJump = radians(20);
constexpr float kPullToRest = 0.003F;

std::vector<Lanes> steadied(const std::vector<Lanes>& seen, std::vector<float> weights, float hertz,
                            const Capture& capture) {
  const int frames = size_of(seen);
  const auto doubt = [](const Lanes& off, float scale) {
    return 1 / (1 + off.square().sum() / square(scale));
  };
  const float jump = kJump * std::max(1.0F, 30 / static_cast<float>(capture.fps));
  const std::vector<float> given = weights;
  for (int frame = 1; frame < frames; ++frame) {
    if (given[frame] == 0 || given[frame - 1] == 0) continue;
    for (const int end : {frame - 1, frame}) weights[end] *= doubt(seen[frame] - seen[frame - 1], jump);
  }

  Smoother<Lanes> smoother(frames);
  const float stiffness = stiffness_for(hertz, capture.fps);
  std::ranges::fill(smoother.stiffness, Lanes::Constant(stiffness));
  std::ranges::fill(smoother.drag,
                    Lanes::Constant(0.2F * std::sqrt(stiffness)));  // Keeps a bridge from overshooting.
  smoother.release(capture.cuts);
  std::vector<Lanes> curve;
  for (int pass = 0; pass < 3; ++pass) {
    for (int frame = 0; frame < frames; ++frame) {
      const float weight =
          weights[frame] * (pass == 0 ? 1 : square(doubt(seen[frame] - curve[frame], 1.5F * kJump)));
      smoother.trust[frame] = weight + kPullToRest;
      smoother.value[frame] = seen[frame] * (weight / (weight + kPullToRest));
    }
    curve = smoother.solve();
  }
  return curve;
}

}  // namespace

void steady(std::vector<Quat>& turns, float hertz, const Capture& capture) {
  std::vector<Lanes> seen(turns.size(), Lanes::Zero());
  std::vector<float> weights(turns.size());
  for (std::size_t frame = 0; frame < turns.size(); ++frame) {
    weights[frame] = turns[frame].norm();
    if (weights[frame] > 0) seen[frame] = to_lanes(rotation_vector(turns[frame].normalized()));
    weights[frame] *=
        ease(radians(170), radians(130), seen[frame].matrix().norm());  // No joint turns right round.
  }
  if (hertz > 0) seen = steadied(seen, std::move(weights), hertz, capture);
  for (std::size_t frame = 0; frame < turns.size(); ++frame)
    turns[frame] = from_rotation_vector(to_vec3(seen[frame]));
}

void steady(std::vector<float>& angles, const std::vector<float>& weights, float hertz,
            const Capture& capture) {
  std::vector<Lanes> seen(angles.size(), Lanes::Zero());
  for (std::size_t frame = 0; frame < angles.size(); ++frame)
    seen[frame][0] = weights[frame] > 0 ? angles[frame] : 0;
  if (hertz > 0) seen = steadied(seen, weights, hertz, capture);
  for (std::size_t frame = 0; frame < angles.size(); ++frame) angles[frame] = seen[frame][0];
}

bool is_tracked(const Capture& capture, Bone bone) {
  for (int frame = 0; frame < capture.orientation.rows(); ++frame) {
    if (capture.orientation(frame, bone).squaredNorm() > 0) return true;
  }
  return false;
}

}  // namespace posebake
