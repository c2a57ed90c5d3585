#include "posebake/edit/join.hpp"

#include "posebake/edit/seam.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/fit/plant.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/kinematics/timeline.hpp"
#include "posebake/kinematics/two_bone.hpp"
#include "posebake/kinematics/typical.hpp"
#include "posebake/retarget/retarget.hpp"

namespace posebake {
namespace {

/// In legs. A foot whose two places lie further apart steps from one to the other.
constexpr float kLeastStep = 0.08F;
/// A step rises by this share of its length, and by at most this many legs.
constexpr float kStepRise = 0.25F;
constexpr float kHighestStep = 0.1F;

void give_fingers(Motion& motion) {
  if (motion.skeleton.has_fingers) return;
  give_typical_fingers(motion.skeleton);
  motion.held_fingers = held_fingers("relaxed");
  key_held_fingers(motion);
}

Vec3 level(const Vec3& v) { return {v.x(), 0, v.z()}; }

/// How far each foot that stands in both takes lies from its first place to its second.
PerSide<std::optional<Vec3>> stance_gaps(const Motion& motion, const Motion& next) {
  PerSide<std::optional<Vec3>> gaps;
  for (const Side side : kSides) {
    const Limb leg{side, true};
    if (resting_frames(motion.contacts, leg.extremity(), motion.frames()).back() &&
        resting_frames(next.contacts, leg.extremity(), next.frames()).front())
      gaps[side] = level(limb_pose(next, 0, leg).end - limb_pose(motion, motion.frames() - 1, leg).end);
  }
  return gaps;
}

/// Ends the foot's contacts before `frames`, starts them after, and lifts it between.
void take_step(Motion& motion, Side side, Span frames, float height) {
  const Limb leg{side, true};
  Contacts kept;
  for (const Contact& contact : motion.contacts) {
    const bool is_own = contact.part == leg.extremity();
    for (const Span part :
         {Span{contact.frames.begin,
               is_own ? std::min(contact.frames.end, frames.begin) : contact.frames.end},
          Span{std::max(contact.frames.begin, frames.end), is_own ? contact.frames.end : 0}}) {
      if (part.length() > 0) kept.push_back({contact.part, part, contact.place, contact.ground});
    }
  }
  motion.contacts = std::move(kept);
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    const LimbPose pose = limb_pose(motion, frame, leg);
    const float share =
        (static_cast<float>(frame - frames.begin) + 0.5F) / static_cast<float>(frames.length());
    const Vec3 to_goal =
        pose.end - pose.root + Vec3(0, height * square(sine_and_cosine(kPi * share).sine), 0);
    const TwoBoneTurns turns = solve_two_bone(pose.joint - pose.root, pose.end - pose.joint,
                                              pose.upper * leg.hinge(), to_goal, to_goal.norm());
    const Quat upper = turns.swing * pose.upper;
    const Quat lower = turns.swing * turns.bend * pose.lower;
    motion.rotation(frame, leg.upper()) = (pose.parent.conjugate() * upper).normalized();
    motion.rotation(frame, leg.lower()) = (upper.conjugate() * lower).normalized();
    motion.rotation(frame, leg.extremity()) = (lower.conjugate() * pose.extremity).normalized();
  }
}

}  // namespace

void join(Motion& motion, Motion next, const JoinOptions& options, float fade_s) {
  if (next.fps != motion.fps) next = resampled(next, motion.fps);
  if (motion.skeleton.has_fingers || next.skeleton.has_fingers) {
    give_fingers(motion);
    give_fingers(next);
  }
  if (next.skeleton != motion.skeleton) next = retarget(next, rig_of(motion.skeleton));
  next.skeleton = motion.skeleton;
  motion.loop_shift.reset();

  const int seam = motion.frames();
  const float last = heading_of(motion, seam - 1);
  place(next, {Vec3::Zero(),
               last + wrap_angle(last - heading_of(motion, std::max(0, seam - 2))) - heading_of(next, 0)});
  place(next, {level(next_hips(motion) - next.hips[0])});
  // The standing foot that has the shorter way to go holds the two takes together.
  Vec3 anchor = Vec3::Constant(std::numeric_limits<float>::infinity());
  for (const std::optional<Vec3>& gap : stance_gaps(motion, next))
    anchor = gap && gap->norm() < anchor.norm() ? *gap : anchor;
  if (anchor.allFinite()) place(next, {-anchor});
  const PerSide<std::optional<Vec3>> gaps = stance_gaps(motion, next);
  append(motion, next);

  const int reach = nearest_int(options.blend_s * motion.fps / 2);
  if (reach == 0) return;
  close_seam(motion, seam, reach);
  const Span blend{std::max(0, seam - reach), std::min(motion.frames(), seam + reach)};
  const float leg = motion.skeleton.leg_length();
  for (const Side side : kSides) {
    if (const float way = gaps[side].value_or(Vec3::Zero()).norm(); way > kLeastStep * leg)
      take_step(motion, side, blend, std::min(kStepRise * way, kHighestStep * leg));
  }
  // Only what the blend has moved is planted again.
  const Contacts all = motion.contacts;
  std::erase_if(motion.contacts, [&](const Contact& contact) {
    return contact.frames.end <= blend.begin || contact.frames.begin >= blend.end;
  });
  if (!motion.contacts.empty()) plant(motion, fade_s);
  motion.contacts = all;
}

}  // namespace posebake
