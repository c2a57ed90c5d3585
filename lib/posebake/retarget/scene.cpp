#include "posebake/retarget/scene.hpp"

#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// Metres between the wrists of two people of typical size whose hands meet.
constexpr Ramp kPartnersHandsMeet{0.35F, 0.2F};
/// In legs. People whose hips are further apart cannot touch.
constexpr float kOutOfReach = 3;
/// A body drifts towards its partner over about this many seconds, and hardly at all while it stands on both
/// feet.
constexpr float kDriftTime = 1;
constexpr float kStandingDriftTime = 10;
/// The weight of staying in place, against 1 for a meeting.
constexpr float kStayWeight = 0.02F;

Vec3 wrist(const Motion& motion, int frame, Side side) { return limb_pose(motion, frame, {side, false}).end; }

/// The places of all actors' wrists on their rigs, before anyone is moved. Most actors never need them.
class Wrists {
 public:
  Wrists(const std::vector<Actor>& actors, float scale)
      : actors_(actors), scale_(scale), on_rigs_(actors.size()) {}

  Vec3 at(std::size_t actor, int frame, Side side) {
    if (!on_rigs_[actor])
      on_rigs_[actor] = retarget(*actors_[actor].motion, *actors_[actor].rig, {.enabled = false}, {},
                                 {.travel_scale = scale_});
    return wrist(*on_rigs_[actor], frame, side);
  }

 private:
  const std::vector<Actor>& actors_;
  float scale_;
  std::vector<std::optional<Motion>> on_rigs_;
};

void find_meetings(const std::vector<Actor>& actors, std::array<std::size_t, 2> pair, Wrists& wrists,
                   std::vector<Staging>& stagings) {
  const Actor& one = actors[pair[0]];
  const Actor& other = actors[pair[1]];
  const float leg = (one.motion->skeleton.leg_length() + other.motion->skeleton.leg_length()) / 2;
  const Span together = one.seen.within(other.seen);
  for (int number = together.begin; number < together.end; ++number) {
    const int own = one.motion->timeline.frame(number);
    const int theirs = other.motion->timeline.frame(number);
    if ((one.motion->hips[own] - other.motion->hips[theirs]).norm() > kOutOfReach * leg) continue;
    for (const Side side : kSides) {
      for (const Side others : kSides) {
        const Vec3 gap = wrist(*one.motion, own, side) - wrist(*other.motion, theirs, others);
        const float weight = kPartnersHandsMeet(gap.norm() * kTypicalLeg / leg);
        if (weight == 0) continue;
        const Vec3 middle = midpoint(wrists.at(pair[0], own, side), wrists.at(pair[1], theirs, others));
        for (const std::size_t which : {0, 1}) {
          Staging& staging = stagings[pair[which]];
          std::vector<Goal>& goals = staging.wrists[which == 0 ? side : others];
          goals.resize(actors[pair[which]].motion->frames());
          if (Goal& goal = goals[which == 0 ? own : theirs]; weight > goal.weight)
            goal = {middle + (which == 0 ? 0.5F : -0.5F) * staging.travel_scale * gap, weight};
        }
      }
    }
  }
}

void drift_to_meetings(const Motion& motion, std::size_t actor, Wrists& wrists, Staging& staging) {
  const std::vector<bool> left = resting_frames(motion.contacts, Bone::LeftFoot, motion.frames());
  const std::vector<bool> right = resting_frames(motion.contacts, Bone::RightFoot, motion.frames());
  CurveFit<Lanes> fit(motion.frames());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const float time = left[frame] && right[frame] ? kStandingDriftTime : kDriftTime;
    fit.add_goal(frame, Lanes::Zero(), Lanes::Constant(kStayWeight));
    fit.add_step(frame, Lanes::Zero(), Lanes::Constant(square(time * static_cast<float>(motion.fps))));
    for (const Side side : kSides) {
      if (staging.wrists[side].empty() || staging.wrists[side][frame].weight == 0) continue;
      const Goal& goal = staging.wrists[side][frame];
      fit.add_goal(frame, to_lanes(goal.place - wrists.at(actor, frame, side)), Lanes::Constant(goal.weight));
    }
  }
  for (const Lanes& shift : fit.solve()) staging.shift.emplace_back(shift[0], 0, shift[2]);
}

}  // namespace

Vec3 at_time(const std::vector<Vec3>& track, double frame) {
  frame = std::max(frame, 0.0);
  const int before = std::min(static_cast<int>(frame), size_of(track) - 1);
  return mix(track[before], track[std::min(before + 1, size_of(track) - 1)],
             static_cast<float>(frame - before));
}

std::vector<Staging> stage_together(const std::vector<Actor>& actors) {
  if (actors.size() < 2) return std::vector<Staging>(actors.size());
  // By the time that each is there, so that a passer-by does not change the size of the room.
  double rigs = 0;
  double performers = 0;
  for (const Actor& actor : actors) {
    rigs += static_cast<double>(t_pose_skeleton(*actor.rig).leg_length()) * actor.seen.length();
    performers += static_cast<double>(actor.motion->skeleton.leg_length()) * actor.seen.length();
  }
  const auto scale = static_cast<float>(rigs / performers);
  std::vector<Staging> stagings;
  stagings.reserve(actors.size());
  for (const Actor& actor : actors) stagings.push_back({scale, actor.motion->timeline});
  Wrists wrists(actors, scale);
  for (std::size_t one = 0; one < actors.size(); ++one) {
    for (std::size_t other = one + 1; other < actors.size(); ++other)
      find_meetings(actors, {one, other}, wrists, stagings);
    if (!stagings[one].wrists[Side::Left].empty() || !stagings[one].wrists[Side::Right].empty())
      drift_to_meetings(*actors[one].motion, one, wrists, stagings[one]);
  }
  return stagings;
}

void add_meetings(const Staging& staging, const Motion& on_rig, const BodyShape& shape, ArmGoals& goals) {
  for (const Side side : kSides) {
    const std::vector<Goal>& wanted = staging.wrists[side];
    if (wanted.empty()) continue;
    goals.palms[side].resize(on_rig.frames());
    for (int frame = 0; frame < on_rig.frames(); ++frame) {
      const Goal& goal = wanted[std::clamp(staging.timeline.frame(on_rig.timeline.number_at(frame)), 0,
                                           size_of(wanted) - 1)];
      if (goal.weight <= goals.palms[side][frame].weight) continue;
      goals.palms[side][frame] = {
          goal.place + limb_pose(on_rig, frame, {side, false}).extremity * shape.arms[side].palm,
          goal.weight};
    }
  }
}

}  // namespace posebake
