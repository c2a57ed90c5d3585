#include "posebake/fit/plant.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fit/terms/contact.hpp"
#include "posebake/fit/upturned_foot.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/kinematics/two_bone.hpp"

namespace posebake {
namespace {

/// Of what is left between a limb's reach and its full length, the pelvis counts on the first share and the
/// limb uses at most the second. The last bit would snap the joint straight.
constexpr float kPlannedSlack = 0.75F;
constexpr float kUsableSlack = 0.875F;
/// Metres. The pelvis rises or sinks no further for a foot.
constexpr float kMostRise = 0.10F;
/// Hertz. The pelvis gives way no faster.
constexpr float kPelvisBandwidth = 4;
/// The weights of the pelvis staying where it is, and of a straight leg that would be bent, against 1 for one
/// that would be straightened.
constexpr float kStayWeight = 0.1F;
constexpr float kBentWeight = 10;
/// Seconds before and after a frame in which the pelvis sinks for a leg that falls short there.
constexpr float kDropReach = 0.2F;
/// A limb counts as straight by its reach over its length, a foot as down by its sole's height in metres,
/// and a leg as standing by how much of its length points down.
constexpr Ramp kStraight{0.90F, 0.985F};
constexpr Ramp kDown{0.06F, 0.01F};
constexpr Ramp kStanding{0.3F, 0.6F};
/// By the metres of an ankle above where it stands on the floor.
constexpr Ramp kRaised{0.01F, 0.04F};

/// One limb in one frame, before anything is moved.
struct Stance {
  Vec3 to_goal;  ///< From the hip or shoulder joint.
  float reach;
  float longest;
  float sole_depth = 0;  ///< Under the ankle.
  float resting = 1;     ///< 1 where the goal must be met, and 0 for a foot well above the floor.

  float raised = 0;  ///< 1 where the heel is well off the floor.

  float straightness() const { return kStraight(reach / longest); }
  float standing() const { return resting * kStanding(-to_goal.y() / longest); }
  /// How far up the hip joint must go for the goal to lie `distance` away.
  float rise_for(float distance) const {
    return std::sqrt(std::max(0.0F, square(distance) - square(ground_length(to_goal)))) + to_goal.y();
  }
};

std::vector<Stance> stances(Motion& motion, const Limb& limb, float fade_s, float scale,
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
  for (Contact& contact : motion.contacts) {
    if (contact.part != limb.extremity()) continue;
    const Vec3 mean = mean_of(goals, contact.frames);
    contact.place = {mean.x(), contact.place.y(), mean.z()};
  }
  hold_in_contacts(goals, motion.contacts, limb.extremity(), fade_s * static_cast<float>(motion.fps));
  const std::vector<bool> rests = resting_frames(motion.contacts, limb.extremity(), motion.frames());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    Stance& stance = result[frame];
    goals[frame].y() = std::max(goals[frame].y(), stance.sole_depth);
    stance.to_goal += goals[frame];
    stance.raised = kRaised((goals[frame].y() - sole.ankle_height()) / scale);
    if (limb.is_leg && !rests[frame]) stance.resting = kDown((goals[frame].y() - stance.sole_depth) / scale);
  }
  return result;
}

/// Raises or lowers the pelvis so that straight, standing legs keep the bend that they have.
std::vector<float> pelvis_rise(const PerSide<std::vector<Stance>>& legs, double fps, float scale,
                               float hover) {
  const int frames = size_of(legs[Side::Left]);
  const float most = kMostRise * scale;
  CurveFit<float> fit(frames);
  std::vector<float> rise;
  for (int round = 0; round < 2; ++round) {
    fit.add_smoothness(0, stiffness_for(kPelvisBandwidth, fps));
    for (int frame = 0; frame < frames; ++frame) {
      fit.add_goal(frame, 0, kStayWeight);
      for (const Side side : kSides) {
        const Stance& leg = legs[side][frame];
        const float goal = std::clamp(leg.rise_for(leg.reach), -most, most);
        const float bent = rise.empty() || hover <= 0 ? 0 : ease(0, hover / 4, goal - rise[frame]);
        fit.add_goal(frame, goal, leg.standing() * leg.straightness() * mix(1, kBentWeight, bent));
      }
    }
    rise = fit.solve();
  }

  const int margin = std::max(1, nearest_int(kDropReach * fps));
  std::vector<float> drop(frames, 0);
  for (int frame = 0; frame < frames; ++frame) {
    float needed = 0;
    for (const Side side : kSides) {
      const Stance& leg = legs[side][frame];
      const float highest = leg.rise_for(mix(leg.reach, leg.longest, kPlannedSlack)) + hover;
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

/// Bends a limb whose root has risen by `rise`. Returns how far its sole is still under the floor.
POSEBAKE_FLATTEN float reach_for(Motion& motion, int frame, const Limb& limb, const Stance& stance,
                                 float rise, float hover) {
  const LimbPose pose = limb_pose(motion, frame, limb);
  const float usable = mix(stance.reach, stance.longest, kUsableSlack);
  // The height of a raised heel that was tracked is less sure than the bend of its knee, so it rises with the
  // pelvis.
  if (hover > 0 && rise > 0) rise *= 1 - stance.raised;
  Vec3 to_goal = stance.to_goal - Vec3(0, rise, 0);
  to_goal.y() += std::clamp(rise - stance.rise_for(usable), 0.0F, hover);
  // A straight leg in the air keeps its bend: missing by a little shows less than a knee that twitches.
  float reach = mix(stance.reach, to_goal.norm(), std::max(stance.resting, 1 - stance.straightness()));
  // The pelvis cannot help a straight leg that lies along the floor, so that may overshoot instead.
  if (limb.is_leg)
    reach += stance.straightness() * (1 - kStanding(-to_goal.y() / stance.longest)) *
             std::clamp(stance.reach - reach, 0.0F, 2 * hover);
  const Vec3 upper_bone = pose.joint - pose.root;
  const Vec3 lower_bone = pose.end - pose.joint;
  const TwoBoneTurns turns =
      solve_two_bone(upper_bone, lower_bone, pose.upper * limb.hinge(), to_goal, std::min(reach, usable));

  const Quat upper = (turns.swing * pose.upper).normalized();
  const Quat lower = (turns.swing * turns.bend * pose.lower).normalized();
  motion.rotation(frame, limb.upper()) = pose.parent.conjugate() * upper;
  motion.rotation(frame, limb.lower()) = upper.conjugate() * lower;
  motion.rotation(frame, limb.extremity()) = lower.conjugate() * pose.extremity;
  return stance.sole_depth - (pose.root + turns.swing * (upper_bone + turns.bend * lower_bone)).y();
}

}  // namespace

void plant(Motion& motion, float fade_s, float hover, const BodyShape* shape) {
  const float scale = motion.skeleton.leg_length() / kTypicalLeg;
  PerSide<std::vector<Stance>> legs;
  parallel_for(size_of(kSides), [&](int index) {
    const Side side = kSides[index];
    lay_upturned_foot(motion, side);
    legs[side] = stances(motion, {side, true}, fade_s, scale, shape);
  });
  const std::vector<float> rise = pelvis_rise(legs, motion.fps, scale, hover);
  parallel_frames(motion.frames(), [&](int frame) {
    motion.hips[frame].y() += rise[frame];
    float under = 0;
    for (const Side side : kSides)
      under = std::max(under, reach_for(motion, frame, {side, true}, legs[side][frame], rise[frame], hover));
    if (under > 1e-4F) motion.hips[frame].y() += under;
  });

  for (const Limb arm : {Limb{Side::Left, false}, Limb{Side::Right, false}}) {
    if (std::ranges::find(motion.contacts, arm.extremity(), &Contact::part) == motion.contacts.end())
      continue;
    const std::vector<Stance> reaches = stances(motion, arm, fade_s, scale, shape);
    parallel_frames(motion.frames(), [&](int frame) { reach_for(motion, frame, arm, reaches[frame], 0, 0); });
  }
}

}  // namespace posebake
