#include "posebake/core/error.hpp"
#include "posebake/core/shake.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// The guess carries most of a bone's movement, so what is left can be smoothed as if its shake were this
/// many times as large.
constexpr float kErrorPerShake = 6;

float error_of(const std::vector<SeenTurn>& seen) {
  float shake = 0;
  for (int axis = 0; axis < 3; ++axis) {
    shake = std::max(shake, noise_in(size_of(seen), [&](int frame) {
                       return seen[frame].weight > 0 ? seen[frame].turn[axis] : std::nanf("");
                     }));
  }
  return kErrorPerShake * shake;
}

}  // namespace

void follow_orientations(Solving& job) {
  const Orientations& tracked = job.performer.orientations;
  if (!tracked.has(Bone::Hips)) fail("orientations.only is set, but the input has no usable orientations");
  const int frames = job.performer.frames();
  const std::span<const Bone> bones =
      job.performer.skeleton ? job.skeleton.bones() : std::span(kAllBones).first(kBodyBoneCount);
  std::vector<SeenTurn> seen(frames);
  for (const Bone bone : bones) {
    const bool is_solved = bone <= Bone::UpperChest || std::ranges::any_of(kLimbs, [&](const Limb& limb) {
                             return bone == limb.upper() || bone == limb.lower();
                           });
    const std::optional<Bone> next = next_of(bone);
    const bool is_tracked = tracked.has(bone);
    const bool is_between = !is_tracked && next && !side_of(bone) && tracked.has(*next);
    // The guess is the bone as its points have it, or else its parent.
    for (int frame = 0; frame < frames; ++frame) {
      const Quat& parent = job.world(frame, parent_of(bone));
      Quat& guess = job.world(frame, bone);
      if (!is_solved || (!is_tracked && !job.performer.skeleton)) guess = parent;
      if (is_between && tracked.weight(frame, *next) > 0)
        guess = blend(parent, tracked.turn(frame, *next), 0.5F);
      const Quat& turn = tracked.turn(frame, bone);
      seen[frame] = {rotation_vector(is_finger(bone) ? turn : guess.conjugate() * turn),
                     tracked.weight(frame, bone)};
    }
    const std::vector<Vec3> turns =
        steady(seen, std::max(job.performer.tracker.turn_error, error_of(seen)), job);
    for (int frame = 0; frame < frames; ++frame) job.world(frame, bone) *= from_rotation_vector(turns[frame]);
  }
}

}  // namespace posebake
