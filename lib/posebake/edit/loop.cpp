#include "posebake/edit/loop.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/edit/seam.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/retime.hpp"

namespace posebake {
namespace {

constexpr int kFewestFrames = 6;
/// Seconds. A difference in speed counts as the distance that it makes in this time.
constexpr float kSpeedTime = 0.15F;
/// Seconds. No cycle is longer.
constexpr double kLongestCycle = 4;
/// A delay is a cycle if the take differs from itself by less than this share of the most at any shorter
/// delay.
constexpr float kCycleDepth = 0.6F;
/// A loop holds this share of one cycle's movement, or where there is no cycle this share of the take's.
constexpr double kLeastOfCycle = 0.9;
constexpr double kLeastOfTake = 0.4;
/// In legs. A seam that is better than this gains nothing, so the longer loop wins.
constexpr double kGoodSeam = 0.02;
/// About so many starts and ends are tried, and then the frames around the best.
constexpr int kMostTried = 700;
/// Seconds to either side of the seam over which it is closed.
constexpr double kSeamReach = 0.4;
/// In legs for each round. Less travel is drift.
constexpr float kLeastTravel = 0.3F;
/// In legs a second. A slow walk has five times as much, and less is drift too.
constexpr float kLeastPace = 0.1F;
/// Someone who ends up nearer to the start than this share of the way that they went has stayed in one area.
constexpr float kLeastHeadway = 0.5F;
/// Seconds. Drift that a loop has to take out moves its planted feet, so it costs the distance that it makes
/// in about one contact.
constexpr float kDriftTime = 0.5F;
/// Seconds over which the effort of a take is averaged, which evens out the phases of a step.
constexpr float kEffortReach = 0.25F;
/// A take is in full swing above this share of its highest effort. Starting and stopping lie below it.
constexpr float kFullSwing = 0.7F;
/// A take is a walk between rests if this share of its effort is made in full swing. A dance, whose effort
/// comes and goes, has far less.
constexpr float kLeastInFullSwing = 0.5F;

/// One person's way over the floor, without the sway, in legs.
class Way {
 public:
  explicit Way(const Motion& motion) : fps_(static_cast<float>(motion.fps)) {
    for (const Footprint& print : smooth_path(motion)) {
      const Vec3 place = print.place / motion.skeleton.leg_length();
      lengths_.push_back(places_.empty() ? 0 : lengths_.back() + (place - places_.back()).norm());
      places_.push_back(place);
    }
  }

  /// For each second, in a straight line from frame `frames.begin` to frame `frames.end`.
  float pace(Span frames) const { return distance(frames) * fps_ / static_cast<float>(frames.length()); }

  bool makes_headway(Span frames) const {
    return distance(frames) >= kLeastTravel && pace(frames) >= kLeastPace &&
           distance(frames) >= kLeastHeadway * (lengths_[frames.end] - lengths_[frames.begin]);
  }

 private:
  float distance(Span frames) const { return (places_[frames.end] - places_[frames.begin]).norm(); }

  float fps_;
  std::vector<Vec3> places_;
  std::vector<double> lengths_;
};

/// Each frame's limbs as one row of numbers, in legs from the point under the hips.
class Poses {
 public:
  explicit Poses(const std::vector<const Motion*>& people)
      : fps_(static_cast<float>(people.front()->fps)),
        places_(24 * size_of(people), people.front()->frames()),
        moved_(frames()) {
    for (int frame = 0; frame < frames(); ++frame) {
      int row = 0;
      for (const Motion* motion : people) {
        const Vec3 under(motion->hips[frame].x(), 0, motion->hips[frame].z());
        for (const Limb& limb : kLimbs) {
          const LimbPose pose = limb_pose(*motion, frame, limb);
          for (const Vec3& point : {pose.joint, pose.end})
            places_.block<3, 1>(std::exchange(row, row + 3), frame) =
                (point - under) / motion->skeleton.leg_length();
        }
      }
      // The small constant lets a figure that never moves have a length too.
      if (frame > 0)
        moved_[frame] = moved_[frame - 1] + (places_.col(frame) - places_.col(frame - 1)).norm() + 1e-4;
    }
  }

  int frames() const { return static_cast<int>(places_.cols()); }
  int joints() const { return static_cast<int>(places_.rows()) / 3; }
  /// How much the limbs move from one frame to another.
  double movement(int from, int to) const { return moved_[to] - moved_[from]; }

  /// The root of the mean square over the joints. Both frames have one before them.
  float distance(int a, int b) const {
    const auto now = places_.col(a) - places_.col(b);
    const auto before = places_.col(a - 1) - places_.col(b - 1);
    return std::sqrt((now.squaredNorm() + square(kSpeedTime * fps_) * (now - before).squaredNorm()) * 3 /
                     static_cast<float>(places_.rows()));
  }

 private:
  float fps_;
  Eigen::MatrixXf places_;
  std::vector<double> moved_;
};

/// In frames; 0 for a stretch that does not repeat. It starts after the first frame.
int cycle_of(const Poses& poses, Span stretch, double fps) {
  float most = 0;
  float last = 0;
  for (int delay = 1; delay < std::min(stretch.length() - 1, nearest_int(kLongestCycle * fps)); ++delay) {
    const float now = median(sampled(stretch.length() - delay, [&](int frame) {
      return poses.distance(stretch.begin + frame, stretch.begin + frame + delay);
    }));
    if (now > last && last < kCycleDepth * most) return delay - 1;
    most = std::max(most, last = now);
  }
  return 0;
}

/// How far the limbs and the hips move in each frame, in legs.
std::vector<float> effort_of(const Poses& poses, const std::vector<const Motion*>& people) {
  std::vector<float> effort(poses.frames());
  for (int frame = 1; frame < poses.frames(); ++frame) {
    effort[frame] = static_cast<float>(poses.movement(frame - 1, frame) / std::sqrt(poses.joints()));
    for (const Motion* motion : people) {
      effort[frame] += ground_length(motion->hips[frame] - motion->hips[frame - 1]) /
                       motion->skeleton.leg_length() / static_cast<float>(people.size());
    }
  }
  effort[0] = effort[1];
  blur(effort, kEffortReach * static_cast<float>(people.front()->fps));
  return effort;
}

/// Two frames of standing make a perfect seam, so a loop would stop in each round. This gives the longest
/// stretch in full swing if the take is a repeating movement between rests, and otherwise all of it but the
/// first frame.
Span stretch_to_search(const Poses& poses, const std::vector<Way>& ways,
                       const std::vector<const Motion*>& people) {
  const Span whole{1, poses.frames()};
  const std::vector<float> effort = effort_of(poses, people);
  const auto [calmest, highest] = std::ranges::minmax(effort);
  const auto is_in_swing = [&, least = kFullSwing * highest](int frame) { return effort[frame] > least; };
  // The tracker's noise goes on through a long rest, so only what exceeds it counts.
  const float noise = std::min(percentile(effort, 0.25F), 2 * calmest);
  double all = 0;
  double in_swing = 0;
  for (int frame = 0; frame < poses.frames(); ++frame) {
    all += std::max(0.0F, effort[frame] - noise);
    if (is_in_swing(frame)) in_swing += std::max(0.0F, effort[frame] - noise);
  }
  const std::vector<Span> swings = spans_where(whole, is_in_swing);
  if (swings.empty() || in_swing < kLeastInFullSwing * all) return whole;
  const Span longest = std::ranges::max(swings, {}, &Span::length);
  const int cycle = longest.length() >= kFewestFrames ? cycle_of(poses, longest, people.front()->fps) : 0;
  // One swing there and back on the spot may be a gesture, which loops best through its rests.
  const auto walks = [&](const Way& way) { return way.makes_headway({longest.begin, longest.end - 1}); };
  return cycle > 0 && (longest.length() >= 2 * cycle || std::ranges::any_of(ways, walks)) ? longest : whole;
}

}  // namespace

Span find_loop(const std::vector<const Motion*>& people) {
  const int frames = people.front()->frames();
  if (frames < kFewestFrames)
    fail("--make-loop needs at least {} frames, and there are {}", kFewestFrames, frames);
  const Poses poses(people);
  std::vector<Way> ways;
  ways.reserve(people.size());
  for (const Motion* motion : people) ways.emplace_back(*motion);
  const Span stretch = stretch_to_search(poses, ways, people);
  const int last = stretch.end - 1;
  const int cycle = cycle_of(poses, stretch, people.front()->fps);
  const double whole = poses.movement(stretch.begin, last);
  const double least = cycle > 0 ? kLeastOfCycle * whole * cycle / stretch.length() : kLeastOfTake * whole;
  Span best{stretch.begin, last};
  // Only those who stay in one area can drift.
  std::erase_if(ways, [&](const Way& way) { return way.makes_headway(best); });
  const auto cost = [&](Span span) {
    float drift = 0;
    for (const Way& way : ways) drift = std::max(drift, kDriftTime * way.pace(span));
    return (poses.distance(span.begin, span.end) + drift + kGoodSeam) /
           std::sqrt(poses.movement(span.begin, span.end));
  };
  double lowest = cost(best);
  const auto search = [&](Span starts, Span ends, int step) {
    for (int start = std::max(stretch.begin, starts.begin); start < starts.end; start += step) {
      for (int end = std::max(start + kFewestFrames / 2, ends.begin); end < std::min(last + 1, ends.end);
           end += step) {
        if (poses.movement(start, end) < least || end - start < kLeastOfCycle * cycle) continue;
        if (const double value = cost({start, end}); value < lowest)
          std::tie(best, lowest) = std::pair(Span{start, end}, value);
      }
    }
  };
  const int step = stretch.length() / kMostTried + 1;
  search(stretch, stretch, step);
  search({best.begin - step, best.begin + step}, {best.end - step, best.end + step}, 1);
  return best;
}

void make_loop(Motion& motion, Span frames, const FeetOptions& feet) {
  motion.loop_shift.reset();
  const bool makes_headway = Way(motion).makes_headway(frames);
  Vec3 shift = (motion.hips[frames.end] - motion.hips[frames.begin]).cwiseProduct(Vec3(1, 0, 1));
  crop(motion, frames);
  const int length = frames.length();
  const bool keeps_a_contact = std::ranges::count(motion.contacts, Span{0, length}, &Contact::frames) > 0;
  if (keeps_a_contact || !makes_headway) {
    for (int frame = 0; frame < length; ++frame)
      motion.hips[frame] -= static_cast<float>(frame) / static_cast<float>(length) * shift;
    shift.setZero();
  }
  // The middle one of three rounds has the same before it and after it, so whatever is done to it closes.
  const auto change_as_loop = [&](const auto& change) {
    Motion rounds = retime(motion, Span{-length, 2 * length});
    change(rounds);
    motion = retime(rounds, Span{length, 2 * length});
    motion.loop_shift = shift;
  };
  motion.loop_shift = shift;
  change_as_loop([&](Motion& rounds) {
    for (const int seam : {length, 2 * length})
      close_seam(rounds, seam, std::min(length / 2, nearest_int(kSeamReach * rounds.fps)));
  });
  if (feet.enabled && !motion.contacts.empty())
    change_as_loop([&](Motion& rounds) { plant(rounds, feet.fade_s); });
}

}  // namespace posebake
