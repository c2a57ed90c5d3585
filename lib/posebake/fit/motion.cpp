#include "posebake/fit/motion.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/track.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Metres. A quaternion changes by half of its angle, so this is twice the length of a usual bone, and turns
/// a change of its parts into the movement of that bone's end.
constexpr float kLever = 0.6F;
constexpr int kRefiningRounds = 3;

/// Returns whether it had noise to take out. `values` are in metres.
bool smooth(std::vector<Lanes>& values, const Motion& motion, const std::vector<int>& cuts, float strength) {
  const float scale = motion.skeleton.leg_length() / kTypicalLeg;
  float noise = 0;
  for (int lane = 0; lane < 4; ++lane)
    noise = std::max(noise, shake_of(size_of(values), [&](int frame) { return values[frame][lane]; }));
  if (noise < kVisibleNoise * scale) return false;
  for (const Span shot : split_at(cuts, motion.frames())) {
    Track track{{values.begin() + shot.begin, values.begin() + shot.end},
                std::vector<float>(shot.length(), 1),
                Lanes::Constant(square(strength * noise) + 1e-12F),
                0,
                static_cast<float>(motion.fps),
                scale};
    CurveFit<Lanes> fit(shot.length());
    weigh_roughness(track);
    for (int round = 0; round < kRefiningRounds; ++round) refine(track, fit);
    std::ranges::copy(track.curve, values.begin() + shot.begin);
  }
  return true;
}

}  // namespace

void bridge_outliers(Motion& motion, const std::vector<Outlier>& outliers) {
  for (const Outlier& outlier : outliers) {
    const Span gap = outlier.frames;
    const int before = gap.begin > 0 ? gap.begin - 1 : gap.end;
    const int after = gap.end < motion.frames() ? gap.end : before;
    const Limb& limb = *std::ranges::find_if(kLimbs, [&](const Limb& one) {
      return one.root() == outlier.point || one.joint() == outlier.point || one.end() == outlier.point;
    });
    const bool is_trunk = limb.root() == outlier.point;
    for (int frame = gap.begin; frame < gap.end; ++frame) {
      const float share = static_cast<float>(frame - gap.begin + 1) / static_cast<float>(gap.length() + 1);
      if (is_trunk) motion.hips[frame] = mix(motion.hips[before], motion.hips[after], share);
      for (const Bone bone : motion.skeleton.bones()) {
        if (is_trunk ? bone <= Bone::UpperChest : bone == limb.upper() || bone == limb.lower())
          motion.rotation(frame, bone) =
              slerp(motion.rotation(before, bone), motion.rotation(after, bone), share);
      }
    }
  }
}

void smooth_motion(Motion& motion, const std::vector<int>& cuts, const SmoothOptions& options, Notes& notes) {
  if (!options.enabled) return;
  const int frames = motion.frames();
  std::vector<Lanes> values(frames);
  for (int frame = 0; frame < frames; ++frame) values[frame] = to_lanes(motion.hips[frame]);
  int smoothed = smooth(values, motion, cuts, options.strength) ? 1 : 0;
  for (int frame = 0; frame < frames; ++frame) motion.hips[frame] = to_vec3(values[frame]);

  // Errors of neighbouring joints often cancel, so it is each bone's world rotation that is fitted.
  for (int frame = 0; frame < frames; ++frame)
    std::copy_n(world_pose(motion, frame).rotation.begin(), motion.skeleton.bone_count(),
                motion.rotation.row(frame).begin());
  for (const Bone bone : motion.skeleton.bones()) {
    for (int frame = 0; frame < frames; ++frame) {
      values[frame] = kLever * motion.rotation(frame, bone).coeffs();
      if (frame > 0 && (values[frame] * values[frame - 1]).sum() < 0) values[frame] *= -1;
    }
    if (!smooth(values, motion, cuts, options.strength)) continue;
    ++smoothed;
    for (int frame = 0; frame < frames; ++frame)
      motion.rotation(frame, bone) = Quat(values[frame].matrix()).normalized();
  }
  for (int frame = 0; frame < frames; ++frame) make_local(motion.rotation.row(frame));
  if (smoothed > 0)
    notes.push_back(
        {"smooth", "smoothed", counted(smoothed, "noisy track") + " smoothed", frames, {{0, frames}}});
}

}  // namespace posebake
