#include "posebake/retarget/plant.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/smoother.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/kinematics/two_bone.hpp"

namespace posebake {
namespace {

/// Of what is left between a leg's solved reach and its full length, this much may be used up.
constexpr float kUsableSlack = 0.75F;
/// The most that the pelvis sinks for a foot, at a body scale of 1.
constexpr float kMostDrop = 0.10F;

/// One leg in one frame, before anything is moved.
struct Stance {
  Vec3 to_target;  ///< From the hip joint.
  float reach;     ///< As solved.
  float longest;
  float depth;     ///< Of the sole under the ankle.
  float grounded;  ///< 1 on the floor, 0 well above it.

  /// 1 where a change of reach would take a large change of bend.
  float straightness() const { return ease(0.90F, 0.985F, reach / longest); }
  float usable_reach() const { return mix(reach, longest, kUsableSlack); }
};

Grid<Stance> stances(const Motion& motion, AnkleTracks& ankles, float scale) {
  Grid<Stance> result(motion.frames(), size_of(kSides), {Vec3::Zero()});
  for (const Side side : kSides) {
    const Sole sole(motion.skeleton, side);
    parallel_frames(motion.frames(), [&](int frame) {
      const LegPose leg = leg_pose(motion, frame, side);
      const float depth = sole.depth(leg.foot, leg.foot * motion.rotation(frame, on(side, Bone::LeftToes)));
      Vec3& target = ankles[side][frame];
      target.y() = std::max(target.y(), depth);
      const float longest =
          longest_reach(leg.knee - leg.hip, leg.ankle - leg.knee, leg.thigh * Vec3::UnitX());
      result(frame, side) = {
          target - leg.hip, (leg.ankle - leg.hip).norm(), std::max(longest, 1e-6F), depth,
          motion.contacts[frame][side] ? 1 : ease(0.06F * scale, 0.01F * scale, target.y() - depth)};
    });
  }
  return result;
}

/// How far up the hip joint must go for the target to lie `reach` away.
float rise_for(const Stance& stance, float reach) {
  const float height = std::sqrt(std::max(0.0F, square(reach) - square(ground_length(stance.to_target))));
  return height + stance.to_target.y();
}

/// Raises or lowers the pelvis so that straight, standing legs keep the bend that they were solved with.
std::vector<float> pelvis_rise(const Grid<Stance>& legs, double fps, float scale) {
  const int frames = legs.rows();
  const auto stands = [](const Stance& leg) {
    return leg.grounded * ease(0.3F, 0.6F, -leg.to_target.y() / leg.longest);
  };
  Smoother<float> smoother(frames);
  std::ranges::fill(smoother.stiffness, stiffness_for(2.5F, fps));
  for (int frame = 0; frame < frames; ++frame) {
    float trust = 0.1F;
    float sum = 0;
    for (const Stance& leg : legs.row(frame)) {
      const float weight = stands(leg) * leg.straightness();
      trust += weight;
      sum += weight * std::clamp(rise_for(leg, leg.reach), -kMostDrop * scale, kMostDrop * scale);
    }
    smoother.trust[frame] = trust;
    smoother.value[frame] = sum / trust;
  }
  std::vector<float> rise = smoother.solve();

  // Where a leg still falls short the pelvis sinks, along a parabola that starts a few frames before.
  const int margin = std::max(1, nearest_int(0.2 * fps));
  std::vector<float> drop(frames, 0);
  for (int frame = 0; frame < frames; ++frame) {
    float needed = 0;
    for (const Stance& leg : legs.row(frame)) {
      needed = std::max(
          needed, stands(leg) * std::min(kMostDrop * scale, rise[frame] - rise_for(leg, leg.usable_reach())));
    }
    if (needed <= 0) continue;
    for (int other = std::max(0, frame - margin); other <= std::min(frames - 1, frame + margin); ++other) {
      const float distance = static_cast<float>(other - frame) / static_cast<float>(margin + 1);
      drop[other] = std::max(drop[other], needed * square(1 - square(distance)));
    }
  }
  for (int frame = 0; frame < frames; ++frame) rise[frame] -= drop[frame];
  return rise;
}

/// Returns how far the sole is still under the floor.
float reach_for(Motion& motion, int frame, Side side, const Vec3& target, const Stance& stance) {
  const LegPose leg = leg_pose(motion, frame, side);
  const Vec3 to_target = target - leg.hip;
  // A straight leg in the air keeps its bend: missing by a little shows less than a knee that twitches.
  const float share = std::max(stance.grounded, 1 - stance.straightness());
  const float reach =
      std::min(mix(stance.reach, to_target.norm(), share), mix(stance.usable_reach(), stance.longest, 0.5F));
  const TwoBoneTurns turns =
      solve_two_bone(leg.knee - leg.hip, leg.ankle - leg.knee, leg.thigh * Vec3::UnitX(), to_target, reach);

  const Quat thigh = (turns.swing * leg.thigh).normalized();
  const Quat shin = (turns.swing * turns.bend * leg.shin).normalized();
  motion.rotation(frame, on(side, Bone::LeftUpperLeg)) =
      motion.rotation(frame, Bone::Hips).conjugate() * thigh;
  motion.rotation(frame, on(side, Bone::LeftLowerLeg)) = thigh.conjugate() * shin;
  motion.rotation(frame, on(side, Bone::LeftFoot)) = shin.conjugate() * leg.foot;
  const Vec3 ankle = leg.hip + turns.swing * (leg.knee - leg.hip + turns.bend * (leg.ankle - leg.knee));
  return stance.depth - ankle.y();
}

}  // namespace

void plant_feet(Motion& motion, AnkleTracks ankles) {
  const float scale = motion.skeleton.leg_length() / kTypicalLeg;
  const Grid<Stance> legs = stances(motion, ankles, scale);
  const std::vector<float> rise = pelvis_rise(legs, motion.fps, scale);
  parallel_frames(motion.frames(), [&](int frame) {
    motion.hips[frame].y() += rise[frame];
    float under = 0;
    for (const Side side : kSides)
      under = std::max(under, reach_for(motion, frame, side, ankles[side][frame], legs(frame, side)));
    if (under > 1e-4F) motion.hips[frame].y() += under;
  });
}

}  // namespace posebake
