#include "posebake/edit/loop.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/edit/seam.hpp"
#include "posebake/fit/plant.hpp"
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

/// In frames; 0 for a take that does not repeat.
int cycle_of(const Poses& poses, double fps) {
  float most = 0;
  float last = 0;
  for (int delay = 1; delay < std::min(poses.frames() - 2, nearest_int(kLongestCycle * fps)); ++delay) {
    const float now = median(sampled(
        poses.frames() - delay - 1, [&](int frame) { return poses.distance(frame + 1, frame + 1 + delay); }));
    if (now > last && last < kCycleDepth * most) return delay - 1;
    most = std::max(most, last = now);
  }
  return 0;
}

}  // namespace

Span find_loop(const std::vector<const Motion*>& people) {
  const int last = people.front()->frames() - 1;
  if (last + 1 < kFewestFrames)
    fail("--make-loop needs at least {} frames, and there are {}", kFewestFrames, last + 1);
  const Poses poses(people);
  const int cycle = cycle_of(poses, people.front()->fps);
  const double whole = poses.movement(1, last);
  const double least = cycle > 0 ? kLeastOfCycle * whole * cycle / last : kLeastOfTake * whole;
  Span best{1, last};
  const auto cost = [&](Span span) {
    return (poses.distance(span.begin, span.end) + kGoodSeam) /
           std::sqrt(poses.movement(span.begin, span.end));
  };
  double lowest = cost(best);
  const auto search = [&](Span starts, Span ends, int step) {
    for (int start = std::max(1, starts.begin); start < starts.end; start += step) {
      for (int end = std::max(start + kFewestFrames / 2, ends.begin); end < std::min(last + 1, ends.end);
           end += step) {
        if (poses.movement(start, end) < least || end - start < kLeastOfCycle * cycle) continue;
        if (const double value = cost({start, end}); value < lowest)
          std::tie(best, lowest) = std::pair(Span{start, end}, value);
      }
    }
  };
  const int step = last / kMostTried + 1;
  search({1, last}, {1, last + 1}, step);
  search({best.begin - step, best.begin + step}, {best.end - step, best.end + step}, 1);
  return best;
}

void make_loop(Motion& motion, Span frames, float fade_s) {
  motion.loop_shift.reset();
  Vec3 shift = (motion.hips[frames.end] - motion.hips[frames.begin]).cwiseProduct(Vec3(1, 0, 1));
  crop(motion, frames);
  const int length = frames.length();
  const bool keeps_a_contact = std::ranges::count(motion.contacts, Span{0, length}, &Contact::frames) > 0;
  if (keeps_a_contact || shift.norm() < kLeastTravel * motion.skeleton.leg_length()) {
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
  if (!motion.contacts.empty()) change_as_loop([&](Motion& rounds) { plant(rounds, fade_s); });
}

}  // namespace posebake
