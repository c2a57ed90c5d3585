#include "posebake/fit/plant.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/fit/upturned_foot.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/kinematics/two_bone.hpp"

namespace posebake {
namespace {

/// Of what is left between a limb's reach and its full length, a leg uses the first share before its
/// heel rises, the pelvis counts on the second, and no limb uses more than the third. The last bit would snap
/// the joint straight.
constexpr float kSlackBeforeHeel = 0.38F;
constexpr float kPlannedSlack = 0.75F;
constexpr float kUsableSlack = 0.875F;
/// Metres. The pelvis rises or sinks no further for a foot.
constexpr float kMostRise = 0.10F;
/// The weight of the pelvis staying where it is, against 1 for a straight leg that keeps its bend.
constexpr float kStayWeight = 0.1F;
/// Seconds before and after a frame in which the pelvis sinks for a leg that falls short there.
constexpr float kDropReach = 0.2F;
/// A limb counts as straight by its reach over its length, a foot as down by its sole's height in metres,
/// and a leg as standing by how much of its length points down.
constexpr Ramp kStraight{0.90F, 0.985F};
constexpr Ramp kDown{0.06F, 0.01F};
constexpr Ramp kStanding{0.3F, 0.6F};

/// One limb in one frame, before anything is moved.
struct Stance {
  Vec3 to_goal;  ///< From the hip or shoulder joint.
  float reach;
  float longest;
  float sole_depth = 0;  ///< Under the ankle.
  float resting = 1;     ///< 1 where the goal must be met, and 0 for a foot well above the floor.

  float straightness() const { return kStraight(reach / longest); }
  float standing() const { return resting * kStanding(-to_goal.y() / longest); }
  /// How far up the hip joint must go for the goal to lie `distance` away.
  float rise_for(float distance) const {
    return std::sqrt(std::max(0.0F, square(distance) - square(ground_length(to_goal)))) + to_goal.y();
  }
};

std::vector<Stance> stances(Motion& motion, const Limb& limb, const Hold& hold, float fade_s, float scale,
                            const BodyShape* shape) {
  std::vector<Stance> result(motion.frames(), {Vec3::Zero()});
  std::vector<Vec3> goals(motion.frames());
  const Sole sole(motion.skeleton, limb.side, shape);
  parallel_frames(motion.frames(), [&](int frame) {
    const LimbPose pose = limb_pose(motion, frame, limb);
    goals[frame] = pose.end;
    result[frame] = {-pose.root, (pose.end - pose.root).norm(),
                     std::max(1e-6F, longest_reach(pose.joint - pose.root, pose.end - pose.joint,
                                                   pose.upper * limb.hinge()))};
    if (limb.is_leg)
      result[frame].sole_depth =
          sole.depth(pose.extremity, pose.extremity * motion.rotation(frame, on(limb.side, Bone::LeftToes)));
  });
  hold_still(goals, hold, fade_s, static_cast<float>(motion.fps));
  for (Contact& contact : motion.contacts) {
    if (contact.part == limb.extremity()) contact.place = goals[contact.frames.begin];
  }
  for (int frame = 0; frame < motion.frames(); ++frame) {
    Stance& stance = result[frame];
    goals[frame].y() = std::max(goals[frame].y(), stance.sole_depth);
    stance.to_goal += goals[frame];
    if (limb.is_leg)
      stance.resting = std::max(hold.at(frame), kDown((goals[frame].y() - stance.sole_depth) / scale));
  }
  return result;
}

/// Raises or lowers the pelvis so that straight, standing legs keep the bend that they have.
std::vector<float> pelvis_rise(const PerSide<std::vector<Stance>>& legs, double fps, float scale,
                               float heel_play) {
  const int frames = size_of(legs[Side::Left]);
  const float most = kMostRise * scale;
  CurveFit<float> fit(frames);
  fit.add_smoothness(0, stiffness_for(kPelvisBandwidth, fps));
  for (int frame = 0; frame < frames; ++frame) {
    fit.add_goal(frame, 0, kStayWeight);
    for (const Side side : kSides) {
      const Stance& leg = legs[side][frame];
      const Stance& other = legs[opposite(side)][frame];
      // Of two straight legs the pelvis suits the longer, and the other's heel rises.
      const float own = leg.rise_for(leg.reach);
      const float heel = other.standing() * other.straightness() *
                         std::clamp(other.rise_for(other.reach) - own, 0.0F, heel_play);
      fit.add_goal(frame, std::clamp(own + heel, -most, most), leg.standing() * leg.straightness());
    }
  }
  std::vector<float> rise = fit.solve();

  const int margin = std::max(1, nearest_int(kDropReach * fps));
  std::vector<float> drop(frames, 0);
  for (int frame = 0; frame < frames; ++frame) {
    float needed = 0;
    for (const Side side : kSides) {
      const Stance& leg = legs[side][frame];
      const float highest = leg.rise_for(mix(leg.reach, leg.longest, kPlannedSlack)) + heel_play;
      needed = std::max(needed, leg.standing() * std::min(most, rise[frame] - highest));
    }
    for (int other = std::max(0, frame - margin); needed > 0 && other <= std::min(frames - 1, frame + margin);
         ++other) {
      const float distance = static_cast<float>(other - frame) / static_cast<float>(margin + 1);
      drop[other] = std::max(drop[other], needed * square(1 - square(distance)));
    }
  }
  for (int frame = 0; frame < frames; ++frame) rise[frame] -= drop[frame];
  return rise;
}

/// Points the foot, whose world rotation is `foot`, until its ball is `depth` lower. The toes stay as they
/// lie.
void roll_over_ball(Motion& motion, int frame, Side side, const Quat& foot, float depth) {
  const Bone toes = on(side, Bone::LeftToes);
  const Vec3& ball = motion.skeleton.offset[toes];
  // The ball sinks by this much for each radian, and by less as the foot gets steeper.
  const float lever = -(foot * Vec3::UnitX().cross(ball)).y();
  if (lever <= 0) return;
  const Quat pitch =
      turn_about(Vec3::UnitX(), depth * lever / std::max(square(lever), ball.squaredNorm() / 2));
  motion.rotation(frame, parent_of(toes)) *= pitch;
  motion.rotation(frame, toes) = pitch.conjugate() * motion.rotation(frame, toes);
}

/// Bends a limb whose root has risen by `rise`. Returns how far its sole is still under the floor.
POSEBAKE_FLATTEN float reach_for(Motion& motion, int frame, const Limb& limb, const Stance& stance,
                                 float rise, float heel_play) {
  const LimbPose pose = limb_pose(motion, frame, limb);
  const float usable = mix(stance.reach, stance.longest, kUsableSlack);
  const float heel = std::clamp(rise - stance.rise_for(mix(stance.reach, stance.longest, kSlackBeforeHeel)),
                                0.0F, heel_play);
  const Vec3 to_goal = stance.to_goal + Vec3(0, heel - rise, 0);
  // A straight leg in the air keeps its bend: missing by a little shows less than a knee that twitches.
  float reach = mix(stance.reach, to_goal.norm(), std::max(stance.resting, 1 - stance.straightness()));
  // The pelvis cannot help a straight leg that lies along the floor, so its heel has the play along the leg.
  reach += stance.straightness() * (1 - kStanding(-to_goal.y() / stance.longest)) *
           std::clamp(stance.reach - reach, 0.0F, heel_play);
  const Vec3 upper_bone = pose.joint - pose.root;
  const Vec3 lower_bone = pose.end - pose.joint;
  const TwoBoneTurns turns =
      solve_two_bone(upper_bone, lower_bone, pose.upper * limb.hinge(), to_goal, std::min(reach, usable));

  const Quat upper = (turns.swing * pose.upper).normalized();
  const Quat lower = (turns.swing * turns.bend * pose.lower).normalized();
  motion.rotation(frame, limb.upper()) = pose.parent.conjugate() * upper;
  motion.rotation(frame, limb.lower()) = upper.conjugate() * lower;
  motion.rotation(frame, limb.extremity()) = lower.conjugate() * pose.extremity;
  if (heel > 0) roll_over_ball(motion, frame, limb.side, pose.extremity, stance.resting * heel);
  return stance.sole_depth - (pose.root + turns.swing * (upper_bone + turns.bend * lower_bone)).y();
}

}  // namespace

void plant(Motion& motion, Footing footing, const BodyShape* shape) {
  motion.contacts = std::move(footing.contacts);
  const float scale = motion.skeleton.leg_length() / kTypicalLeg;
  PerSide<std::vector<Stance>> legs;
  parallel_for(size_of(kSides), [&](int index) {
    const Side side = kSides[index];
    lay_upturned_foot(motion, side);
    legs[side] = stances(motion, {side, true}, footing.holds[index], footing.fade_s, scale, shape);
  });
  const std::vector<float> rise = pelvis_rise(legs, motion.fps, scale, footing.heel_play);
  parallel_frames(motion.frames(), [&](int frame) {
    motion.hips[frame].y() += rise[frame];
    float under = 0;
    for (const Side side : kSides)
      under = std::max(
          under, reach_for(motion, frame, {side, true}, legs[side][frame], rise[frame], footing.heel_play));
    motion.hips[frame].y() += std::max(0.0F, under - 1e-5F);
  });

  for (int index = 0; index < size_of(kLimbs); ++index) {
    const Limb& arm = kLimbs[index];
    if (arm.is_leg || footing.holds[index].firmness.empty()) continue;
    const std::vector<Stance> reaches =
        stances(motion, arm, footing.holds[index], footing.fade_s, scale, shape);
    parallel_frames(motion.frames(), [&](int frame) { reach_for(motion, frame, arm, reaches[frame], 0, 0); });
  }
}

}  // namespace posebake
