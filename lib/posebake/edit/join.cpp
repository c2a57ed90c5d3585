#include "posebake/edit/join.hpp"

#include "posebake/edit/seam.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"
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
using StanceGaps = PerSide<std::optional<Vec3>>;

StanceGaps stance_gaps(const Motion& motion, const Motion& next) {
  StanceGaps gaps;
  for (const Side side : kSides) {
    const Limb leg{side, true};
    if (resting_frames(motion.contacts, leg.extremity(), motion.frames()).back() &&
        resting_frames(next.contacts, leg.extremity(), next.frames()).front())
      gaps[side] = level(limb_pose(next, 0, leg).end - limb_pose(motion, motion.frames() - 1, leg).end);
  }
  return gaps;
}

/// Moves `next` to where `motion` ends. Returns the gaps that remain.
StanceGaps place_after(const Motion& motion, Motion& next) {
  const float last = heading_of(motion, motion.frames() - 1);
  const float turning = wrap_angle(last - heading_of(motion, std::max(0, motion.frames() - 2)));
  place(next, {Vec3::Zero(), last + turning - heading_of(next, 0)});
  translate(next, level(next_hips(motion) - next.hips[0]));
  // The standing foot that has the shorter way to go holds the two takes together.
  Vec3 anchor = Vec3::Constant(std::numeric_limits<float>::infinity());
  for (const std::optional<Vec3>& gap : stance_gaps(motion, next))
    anchor = gap && gap->norm() < anchor.norm() ? *gap : anchor;
  if (anchor.allFinite()) translate(next, -anchor);
  return stance_gaps(motion, next);
}

/// Gives all takes the first one's rate and skeleton, with fingers if any has them.
void make_alike(std::vector<Motion>& takes, const FeetOptions& feet) {
  const bool has_fingers =
      std::ranges::any_of(takes, [](const Motion& take) { return take.skeleton.has_fingers; });
  const Motion& first = takes.front();
  for (Motion& take : takes) {
    take.loop_shift.reset();
    if (take.fps != first.fps) take = resampled(take, first.fps);
    if (has_fingers) give_fingers(take);
    if (take.skeleton != first.skeleton) take = retarget(take, rig_of(first.skeleton), {}, feet);
    take.skeleton = first.skeleton;
  }
}

/// Ends a foot's contacts before each of its steps, and starts them again after.
void release_for_steps(Contacts& contacts, const PerSide<std::vector<bool>>& is_stepping) {
  Contacts kept;
  for (const Contact& contact : contacts) {
    const bool is_foot = on(Side::Left, contact.part) == Bone::LeftFoot;
    const std::vector<bool>& steps = is_stepping[side_of(contact.part).value_or(Side::Left)];
    for (const Span part : spans_where(contact.frames, [&](int frame) { return !is_foot || !steps[frame]; }))
      kept.push_back({contact.part, part, contact.place, contact.ground});
  }
  contacts = std::move(kept);
}

/// Plants again only the contacts that a blend has moved.
void plant_blends(Motion& motion, const std::vector<bool>& is_blended, float fade_s) {
  const Contacts all = motion.contacts;
  std::erase_if(motion.contacts, [&](const Contact& contact) {
    return spans_where(contact.frames, [&](int frame) { return is_blended[frame]; }).empty();
  });
  if (!motion.contacts.empty()) plant(motion, fade_s);
  motion.contacts = all;
}

void lift_foot(Motion& motion, Side side, Span frames, float height) {
  const Limb leg{side, true};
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

Joined join(std::vector<Motion> takes, const JoinOptions& options, const FeetOptions& feet) {
  make_alike(takes, feet);
  std::vector<StanceGaps> gaps(takes.size());
  for (std::size_t index = 1; index < takes.size(); ++index)
    gaps[index] = place_after(takes[index - 1], takes[index]);
  Joined joined{std::move(takes.front())};
  Motion& motion = joined.motion;
  motion.timeline = {};
  joined.pieces.push_back({0, motion.frames()});
  for (Motion& take : std::span(takes).subspan(1)) {
    append(motion, std::exchange(take, {}));
    joined.pieces.push_back({joined.pieces.back().end, motion.frames()});
  }

  const int reach = nearest_int(options.blend_s * motion.fps / 2);
  if (reach == 0) return joined;
  const float leg = motion.skeleton.leg_length();
  std::vector<bool> is_blended(motion.frames());
  PerSide<std::vector<bool>> is_stepping{{is_blended, is_blended}};
  for (std::size_t index = 1; index < takes.size(); ++index) {
    const int seam = joined.pieces[index].begin;
    const Span blend = Span{seam - reach, seam + reach}.within({0, motion.frames()});
    close_seam(motion, seam, reach);
    std::fill_n(is_blended.begin() + blend.begin, blend.length(), true);
    for (const Side side : kSides) {
      const float way = gaps[index][side].value_or(Vec3::Zero()).norm();
      if (way <= kLeastStep * leg) continue;
      lift_foot(motion, side, blend, std::min(kStepRise * way, kHighestStep * leg));
      std::fill_n(is_stepping[side].begin() + blend.begin, blend.length(), true);
    }
  }
  release_for_steps(motion.contacts, is_stepping);
  if (feet.enabled) plant_blends(motion, is_blended, feet.fade_s);
  return joined;
}

}  // namespace posebake
