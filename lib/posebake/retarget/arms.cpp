// The unknown is an ArmChange in each frame. It should be small and smooth, which ties the frames together,
// and it must meet each frame's constraints, which ties its four parts together. The alternating direction
// method of multipliers solves the two in turn: the first with CurveFit, and the second frame by frame.
#include "posebake/retarget/arms.hpp"

#include <fmt/format.h>

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/retarget/arm_frame.hpp"

namespace posebake {
namespace {

/// A long take is fitted in windows of this many seconds, which fade into each other over twice the margin.
constexpr float kWindowTime = 60;
constexpr float kMarginTime = 0.5F;
/// Seconds before and after a collision in which the arm may give way.
constexpr float kLeadTime = 0.35F;
/// Hertz. A correction changes no faster, unless it must. It is slower on a calm arm, where it would show as
/// shake: the ramp is of the wrist's own acceleration, in arm lengths per second squared, over about this
/// many seconds.
constexpr float kCalmBandwidth = 0.45F;
constexpr float kLivelyBandwidth = 2;
constexpr Ramp kLively{4, 12};
constexpr float kLivelyReach = 0.3F;
/// The constraints are made linear once for each of these weights, which tie the two halves of the method
/// together. They count against 1 for leaving the arm as it is.
constexpr std::array kCouplings{6.0F, 15.0F, 40.0F, 100.0F};
constexpr int kStepsPerCoupling = 2;
constexpr int kPassesPerFrame = 3;
/// The weight of a firm goal that is missed by an arm's length.
constexpr float kGoalWeight = 150;
/// In arm lengths. A volume this near to a probe is a constraint, and a row with less leverage is damped.
constexpr float kNearReach = 0.08F;
constexpr float kLeastLever = 0.1F;
/// Radians. One step of a linear model goes no further, and an elbow closes no further.
constexpr float kLongestStep = 0.4F;
constexpr float kMostBend = radians(150);
/// A probe this far into a volume, as a share of its half width, no longer shows on which side it belongs.
constexpr Ramp kLost{0.25F, 0.8F};
/// It then leaves as the arm did over about this many seconds around, or else outwards and forwards, with
/// this weight.
constexpr float kSideMemory = 0.15F;
constexpr float kOwnSideWeight = 0.03F;
constexpr int kMostEscapeSteps = 8;
/// Radians. A smaller change is not reported.
constexpr float kReportedTurn = radians(2);
/// Arms that are inside in a larger share of the frames get a warning.
constexpr double kWarnedShare = 0.05;

/// gradient . change = value, or is at least that for a collision, which has no weight.
struct Row {
  Lanes gradient;
  float value;
  float weight;
};

/// What is fixed for a whole take.
struct Job {
  const Motion& motion;
  const BodyShape& shape;
  const ArmGoals& goals;
  bool avoids_body;
  PerSide<ArmTester> testers;
  PerSide<std::vector<bool>> is_planted;
  float arm_length;

  Goal goal(const std::vector<Goal>& track, int frame) const { return track.empty() ? Goal() : track[frame]; }
  int frames_in(float seconds) const { return std::max(1, nearest_int(seconds * motion.fps)); }
};

/// Fits one arm through consecutive frames.
class ArmFit {
 public:
  ArmFit(const Job& job, std::span<const BodyFrame> bodies, int first, Side side)
      : change(bodies.size(), Lanes::Zero()),
        job_(job),
        bodies_(bodies),
        first_(first),
        side_(side),
        tester_(job.testers[side]),
        feasible_(change),
        force_(change),
        fit_(size_of(bodies)) {
    const auto fps = static_cast<float>(job.motion.fps);
    std::vector<Vec3> wrists;
    wrists.reserve(bodies.size());
    for (const BodyFrame& body : bodies)
      wrists.emplace_back(body.arms[side].probes[Probe::Wrist] / job.arm_length);
    stiffness_ = usual_acceleration(wrists, kLivelyReach * fps);
    for (float& value : stiffness_)
      value = stiffness_for(mix(kCalmBandwidth, kLivelyBandwidth, kLively(value * square(fps))), fps);
  }

  ArmPlace place(int at) const { return bodies_[at].arms[side_].changed(feasible_[at]); }

  /// Takes each frame out of the body by itself, on the side that its neighbours suggest.
  void escape() {
    const std::vector<Lanes> sides = likely_sides();
    for (int at = 0; at < size_of(bodies_); ++at) {
      for (int step = 0; step < kMostEscapeSteps && is_inside_[at]; ++step) {
        const ArmPlace arm = place(at);
        tester_.find(bodies_[at], arm, 0, near_);
        if (near_.empty()) break;
        const Nearness deepest = std::ranges::max(near_, {}, &Nearness::depth);
        const float lost = kLost(tester_.share_of_way_in(deepest));
        if (lost == 0) break;
        const Vec3 likely = unit_or(to_vec3(sides[at]), Vec3::UnitZ());
        const Vec3 direction = unit_or(mix(tester_.way_out(bodies_[at], arm, deepest), likely, lost), likely);
        const Lanes gradient = arm.gradient(deepest.probe, direction);
        const float distance = tester_.exit_along(bodies_[at], arm, deepest, direction);
        move(at, feasible_[at] + gradient * (distance / (gradient.square().sum() +
                                                         square(kLeastLever * job_.arm_length))));
      }
    }
  }

  /// Makes the constraints linear about the last changes that met them. `other_wrists` are the other arm's.
  void linearise(const std::vector<Vec3>& other_wrists) {
    rows_.clear();
    row_ends_.clear();
    for (int at = 0; at < size_of(bodies_); ++at) {
      if (!job_.is_planted[side_][first_ + at]) add_rows(at, other_wrists[at]);
      row_ends_.push_back(rows_.size());
    }
    anchor_ = feasible_;
  }

  void improve(float coupling) {
    for (Lanes& force : force_) force *= coupling_ / coupling;
    coupling_ = coupling;
    for (int step = 0; step < kStepsPerCoupling; ++step) {
      for (int at = 0; at < size_of(bodies_); ++at) {
        project(at, coupling);
        fit_.add_stiffness(at, Lanes::Constant(stiffness_[at]));
        const bool is_free = (force_[at] == 0).all() && (feasible_[at] == change[at]).all();
        fit_.add_goal(at, Lanes::Zero(), Lanes::Ones());
        if (!is_free) fit_.add_goal(at, feasible_[at] - force_[at], Lanes::Constant(coupling));
        if (is_pinned(at)) fit_.add_goal(at, Lanes::Zero(), Lanes::Constant(100 * kCouplings.back()));
      }
      change = fit_.solve();
    }
  }

  std::vector<ArmChange> change;  ///< Smooth.

 private:
  /// At a planted hand, and where the fitted frames meet those that are left alone.
  bool is_pinned(int at) const {
    const int frame = first_ + at;
    return job_.is_planted[side_][frame] || (at == 0 && frame > 0 && !is_inside_[at]) ||
           (at + 1 == size_of(bodies_) && frame + 1 < job_.motion.frames() && !is_inside_[at]);
  }

  std::vector<Lanes> likely_sides() {
    is_inside_.assign(bodies_.size(), false);
    fit_.add_smoothness(square(kSideMemory * static_cast<float>(job_.motion.fps)), 0);
    for (int at = 0; at < size_of(bodies_); ++at) {
      fit_.add_goal(at, Lanes(outwards(side_), 0, 1, 0), Lanes::Constant(kOwnSideWeight));
      if (!job_.avoids_body || job_.is_planted[side_][first_ + at]) continue;
      const ArmPlace& arm = bodies_[at].arms[side_];
      tester_.find(bodies_[at], arm, 0, near_);
      if (near_.empty()) continue;
      is_inside_[at] = true;
      const Nearness deepest = std::ranges::max(near_, {}, &Nearness::depth);
      fit_.add_goal(at, to_lanes(tester_.way_out(bodies_[at], arm, deepest)),
                    Lanes::Constant(1 - kLost(tester_.share_of_way_in(deepest))));
    }
    return fit_.solve();
  }

  /// Towards `wanted`, within one step and within the elbow's range.
  void move(int at, const Lanes& wanted) {
    const Lanes step = wanted - feasible_[at];
    feasible_[at] += step * (kLongestStep / std::max(kLongestStep, std::sqrt(step.square().sum())));
    feasible_[at][3] = within_range(at, feasible_[at][3]);
  }

  float within_range(int at, float more_bend) const {
    if (more_bend == 0) return 0;
    const ArmPlace& arm = bodies_[at].arms[side_];
    const Vec3& elbow = arm.probes[Probe::Elbow];
    float bend = angle_about(arm.hinge, elbow - arm.shoulder, arm.probes[Probe::Wrist] - elbow);
    if (bend < -kPi / 2) bend += 2 * kPi;
    return std::clamp(more_bend, std::min(-bend, 0.0F), std::max(kMostBend - bend, 0.0F));
  }

  void add_goal_rows(int at, const ArmPlace& arm, Probe probe, const Vec3& error, float weight) {
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes gradient = arm.gradient(probe, Vec3::Unit(axis));
      rows_.push_back({gradient, error[axis] + (gradient * feasible_[at]).sum(),
                       kGoalWeight * weight / square(job_.arm_length)});
    }
  }

  void add_rows(int at, const Vec3& other_wrist) {
    const BodyFrame& body = bodies_[at];
    const ArmPlace& original = body.arms[side_];
    const ArmPlace arm = place(at);
    // A faint goal lies near to where the arm was, so that it fades in without a jolt.
    if (const Goal goal = job_.goal(job_.goals.palms[side_], first_ + at); goal.weight > 0) {
      const Vec3 wanted = mix(original.probes[Probe::Palm], body.point(goal.place), goal.weight);
      add_goal_rows(at, arm, Probe::Palm, wanted - arm.probes[Probe::Palm], square(goal.weight));
    }
    if (const Goal goal = job_.goal(job_.goals.gap, first_ + at); goal.weight > 0) {
      const Vec3 wanted = mix(original.probes[Probe::Wrist] - body.arms[opposite(side_)].probes[Probe::Wrist],
                              outwards(side_) * body.direction(goal.place), goal.weight);
      add_goal_rows(at, arm, Probe::Wrist, (wanted - (arm.probes[Probe::Wrist] - other_wrist)) / 2,
                    square(goal.weight));
    }
    if (!job_.avoids_body) return;
    tester_.find(body, arm, kNearReach * job_.arm_length, near_);
    for (const Nearness& near : near_) {
      const Lanes gradient = arm.gradient(near.probe, tester_.way_out(body, arm, near));
      rows_.push_back({gradient, near.depth + (gradient * feasible_[at]).sum(), 0});
    }
  }

  /// The nearest change to the smooth one that meets the frame's rows, by projected Gauss-Seidel.
  void project(int at, float coupling) {
    const std::span<const Row> rows(rows_.data() + (at > 0 ? row_ends_[at - 1] : 0),
                                    rows_.data() + row_ends_[at]);
    const Lanes start = change[at] + force_[at];
    Lanes found = start;
    multipliers_.assign(rows.size(), 0);
    for (int pass = 0; pass < kPassesPerFrame && !rows.empty(); ++pass) {
      for (std::size_t index = 0; index < rows.size(); ++index) {
        const Row& row = rows[index];
        const float compliance = row.weight > 0 ? coupling / row.weight : 0;
        const float lever = std::max(row.gradient.square().sum(), square(kLeastLever * job_.arm_length));
        float more = (row.value - (row.gradient * found).sum() - compliance * multipliers_[index]) /
                     (lever + compliance);
        if (row.weight == 0) more = std::max(more, -multipliers_[index]);
        multipliers_[index] += more;
        found += more * row.gradient;
      }
      if ((found == start).all()) break;
    }
    if (rows.empty()) {
      feasible_[at] = found;
    } else {
      feasible_[at] = anchor_[at];
      if (const Lanes step = found - anchor_[at]; step.square().sum() > square(kLongestStep)) {
        move(at, found);
      } else {
        feasible_[at] = found;
      }
    }
    feasible_[at][3] = within_range(at, feasible_[at][3]);
    force_[at] = start - feasible_[at];
  }

  const Job& job_;
  std::span<const BodyFrame> bodies_;
  int first_;
  Side side_;
  const ArmTester& tester_;
  std::vector<ArmChange> feasible_;  ///< Each meets its own frame's constraints.
  std::vector<ArmChange> anchor_;    ///< Where those were made linear.
  std::vector<Lanes> force_;         ///< The multipliers that pull the two together, over the coupling.
  float coupling_ = 1;
  std::vector<float> stiffness_;
  std::vector<bool> is_inside_;
  std::vector<Row> rows_;
  std::vector<std::size_t> row_ends_;
  std::vector<float> multipliers_;
  std::vector<Nearness> near_;
  CurveFit<Lanes> fit_;
};

struct Window {
  Span frames;
  PerSide<std::vector<ArmChange>> changes;
  PerSide<std::vector<bool>> is_buried;  ///< After the change.
};

/// The stretches of a window in which an arm has something to do.
std::vector<Span> busy_spans(const Job& job, std::span<const BodyFrame> bodies, int first) {
  std::vector<Nearness> near;
  std::vector<Span> spans = spans_where(size_of(bodies), [&](int at) {
    return job.goal(job.goals.gap, first + at).weight > 0 || std::ranges::any_of(kSides, [&](Side side) {
             if (job.goal(job.goals.palms[side], first + at).weight > 0) return true;
             job.testers[side].find(bodies[at], bodies[at].arms[side], 0, near);
             return !near.empty();
           });
  });
  const int lead = job.frames_in(kLeadTime);
  for (Span& span : spans)
    span = {std::max(0, span.begin - lead), std::min(size_of(bodies), span.end + lead)};
  return merged(std::move(spans));
}

void fit_span(const Job& job, std::span<const BodyFrame> bodies, int first, Window& window) {
  PerSide<ArmFit> fits{{ArmFit(job, bodies, first, Side::Left), ArmFit(job, bodies, first, Side::Right)}};
  for (ArmFit& fit : fits) fit.escape();
  PerSide<std::vector<Vec3>> wrists;
  for (const float coupling : kCouplings) {
    for (const Side side : kSides) {
      wrists[side].assign(bodies.size(), Vec3::Zero());
      for (int at = 0; at < size_of(bodies); ++at) {
        if (job.goal(job.goals.gap, first + at).weight > 0)
          wrists[side][at] = fits[side].place(at).probes[Probe::Wrist];
      }
    }
    for (const Side side : kSides) {
      fits[side].linearise(wrists[opposite(side)]);
      fits[side].improve(coupling);
    }
  }
  std::vector<Nearness> near;
  for (const Side side : kSides) {
    const ArmTester& tester = job.testers[side];
    for (int at = 0; at < size_of(bodies); ++at) {
      const int place = first + at - window.frames.begin;
      window.changes[side][place] = fits[side].change[at];
      tester.find(bodies[at], bodies[at].arms[side].changed(fits[side].change[at]), 0, near);
      if (std::ranges::any_of(near, [&](const Nearness& one) {
            return one.probe != Probe::Fingers && one.probe != Probe::Elbow && tester.is_buried(one);
          }))
        window.is_buried[side][place] = true;
    }
  }
}

Window fit_window(const Job& job, Span frames) {
  Window window{frames};
  window.changes.fill(std::vector<ArmChange>(frames.length(), Lanes::Zero()));
  window.is_buried.fill(std::vector<bool>(frames.length()));
  std::vector<BodyFrame> bodies;
  bodies.reserve(frames.length());
  for (int frame = frames.begin; frame < frames.end; ++frame)
    bodies.emplace_back(body_pose(job.motion, frame), job.shape);
  for (const Span span : busy_spans(job, bodies, frames.begin))
    fit_span(job, std::span(bodies).subspan(span.begin, span.length()), frames.begin + span.begin, window);
  return window;
}

void apply(const ArmChange& change, const Limb& arm, int frame, Motion& motion) {
  const Quat& clavicle = motion.rotation(frame, parent_of(arm.upper()));
  Quat& upper = motion.rotation(frame, arm.upper());
  upper = (small_turn(clavicle.conjugate() * to_vec3(change)) * upper).normalized();
  Quat& lower = motion.rotation(frame, arm.lower());
  lower = (small_turn(change[3] * arm.hinge()) * lower).normalized();
}

/// What became of one arm.
struct Outcome {
  std::vector<float> moved;  ///< Radians, in each frame.
  std::vector<Span> buried;
};

void report(const PerSide<Outcome>& arms, Notes& notes) {
  const auto moved_frames = [](const std::vector<float>& angles) {
    return spans_where(size_of(angles), [&](int frame) { return angles[frame] > kReportedTurn; });
  };
  std::vector<float> moved = arms[Side::Left].moved;
  for (int frame = 0; frame < size_of(moved); ++frame)
    moved[frame] = std::max(moved[frame], arms[Side::Right].moved[frame]);
  std::vector<Span> buried = arms[Side::Left].buried;
  buried.insert(buried.end(), arms[Side::Right].buried.begin(), arms[Side::Right].buried.end());
  buried = merged(std::move(buried));

  const std::vector<Span> frames = moved_frames(moved);
  if (const int count = total_length(frames); count > 0) {
    double sum = 0;
    for (const float angle : moved) sum += angle > kReportedTurn ? angle : 0;
    notes.push_back({"retarget",
                     "arms_moved",
                     "arms fitted to the avatar's body in " + counted(count, "frame"),
                     count,
                     frames,
                     {{"mean_deg", degrees(static_cast<float>(sum / count))},
                      {"most_deg", degrees(std::ranges::max(moved))}}});
    for (const Side side : kSides)
      notes.back().add_spots(on(side, Point::LeftWrist), moved_frames(arms[side].moved));
  }
  if (const int count = total_length(buried); count > 0) {
    notes.push_back({"retarget", "still_inside",
                     "a hand or a forearm may be inside the body in " + counted(count, "frame"), count,
                     buried});
    notes.back().warning = count > kWarnedShare * size_of(moved);
    for (const Side side : kSides) notes.back().add_spots(on(side, Point::LeftWrist), arms[side].buried);
  }
}

}  // namespace

void fit_arms(Motion& motion, const BodyShape& shape, const ArmGoals& goals, bool avoids_body, Notes& notes) {
  const Skeleton& skeleton = motion.skeleton;
  const int frames = motion.frames();
  const Job job{motion,
                shape,
                goals,
                avoids_body,
                {{ArmTester(skeleton, shape, Side::Left), ArmTester(skeleton, shape, Side::Right)}},
                {{resting_frames(motion.contacts, Bone::LeftHand, frames),
                  resting_frames(motion.contacts, Bone::RightHand, frames)}},
                skeleton.offset[Bone::LeftLowerArm].norm() + skeleton.offset[Bone::LeftHand].norm()};
  const int length = job.frames_in(kWindowTime);
  const int margin = job.frames_in(kMarginTime);
  std::vector<Window> windows((frames + length - 1) / length);
  parallel_for(size_of(windows), [&](int index) {
    windows[index] = fit_window(
        job, {std::max(0, index * length - 2 * margin), std::min(frames, (index + 1) * length + 2 * margin)});
  });

  PerSide<Outcome> arms;
  arms.fill({std::vector<float>(frames), {}});
  parallel_frames(frames, [&](int frame) {
    const int seam = (frame + length / 2) / length;
    const Window& before = windows[std::max(seam - 1, 0)];
    const Window& after = windows[std::min(seam, size_of(windows) - 1)];
    const float share = ease(-1, 1, static_cast<float>(frame - seam * length) / static_cast<float>(margin));
    for (const Side side : kSides) {
      ArmChange change = Lanes::Zero();
      if (share < 1) change += (1 - share) * before.changes[side][frame - before.frames.begin];
      if (share > 0) change += share * after.changes[side][frame - after.frames.begin];
      if ((change == 0).all()) continue;
      apply(change, {side, false}, frame, motion);
      arms[side].moved[frame] = std::max(to_vec3(change).norm(), std::abs(change[3]));
    }
  });
  for (const Side side : kSides) {
    arms[side].buried = spans_where(frames, [&](int frame) {
      const Window& window = windows[frame / length];
      return static_cast<bool>(window.is_buried[side][frame - window.frames.begin]);
    });
  }
  report(arms, notes);
}

}  // namespace posebake
