#include "posebake/face/blinks.hpp"

#include <numeric>
#include <random>

#include "posebake/core/statistics.hpp"
#include "posebake/face/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// People blink 15 to 20 times a minute.
constexpr double kMeanBlinkSeconds = 3.4;
/// The lids close faster than they open.
constexpr std::array kBlinkShape{0.55F, 1.0F, 1.0F, 0.65F, 0.3F, 0.1F};
/// The frames from the start of one blink to the earliest start of the next.
constexpr int kLeastBlinkFrames = 12;
/// In radians a second. A turn of the head makes a blink up to kTurnUrge times likelier.
constexpr Ramp kBlinkingTurn{0.5F, 2.5F};
constexpr float kTurnUrge = 6;
/// Seconds. A tracked face that is wholly at rest for longer was not seen.
constexpr double kLongestBlankSeconds = 5;

Quat head_in_world(const Motion& motion, int frame) {
  Quat turn = motion.rotation(frame, Bone::Head);
  for (Bone bone = Bone::Head; bone != Bone::Hips;) {
    bone = parent_of(bone);
    turn = motion.rotation(frame, bone) * turn;
  }
  return turn;
}

/// How likely a blink is in each step, against a still head.
std::vector<float> urge_to_blink(const Motion& motion, int steps) {
  const int reach = std::max(1, nearest_int(0.1 * motion.fps));
  std::vector<float> urge(steps);
  for (int step = 0; step < steps; ++step) {
    const int frame = std::min(nearest_int(step * motion.fps / kBlinkFps), motion.frames() - 1);
    const float turn = angle_between(head_in_world(motion, frame),
                                     head_in_world(motion, std::min(frame + reach, motion.frames() - 1)));
    urge[step] = mix(1, kTurnUrge, kBlinkingTurn(turn * static_cast<float>(motion.fps / reach)));
  }
  return urge;
}

}  // namespace

std::vector<float> natural_blinks(const Motion& motion) {
  const int steps = static_cast<int>((motion.frames() - 1) * kBlinkFps / motion.fps) + 1;
  const std::vector<float> urge = urge_to_blink(motion, steps);
  const double usual = std::accumulate(urge.begin(), urge.end(), 0.0) / steps * kMeanBlinkSeconds * kBlinkFps;
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::minstd_rand engine(20'000);  // NOLINT(bugprone-random-generator-seed): every run must blink alike.
  // Short intervals are the most common, and the mean is 1.
  const auto interval = [&] {
    return 0.35 + 1.95 * square(static_cast<float>(engine()) / static_cast<float>(std::minstd_rand::max()));
  };
  std::vector<float> lids(steps);
  double wait = usual / 2;
  int latest = -kLeastBlinkFrames;
  for (int step = 1; step + size_of(kBlinkShape) < steps; ++step) {
    wait -= urge[step];
    if (wait > 0 || step < latest + kLeastBlinkFrames) continue;
    std::ranges::copy(kBlinkShape, lids.begin() + step);
    latest = step;
    wait += usual * interval();
  }
  return lids;
}

std::vector<Span> frames_without_lids(const Motion& motion) {
  const bool is_tracked = motion.face_format.empty();
  const bool has_lids = std::ranges::any_of(motion.expression_names, [](const std::string& name) {
    return arkit_index(name).value_or(arkit("eyeBlinkLeft")) == arkit("eyeBlinkLeft");
  });
  if (motion.expression.empty() || (is_tracked && !has_lids)) return {{0, motion.frames()}};
  if (!is_tracked) return {};
  std::vector<Span> blank = spans_where(motion.frames(), [&](int frame) {
    return std::ranges::all_of(motion.expression, [&](const auto& weights) { return weights[frame] == 0; });
  });
  std::erase_if(blank, [&](Span span) { return span.length() < kLongestBlankSeconds * motion.fps; });
  return blank;
}

}  // namespace posebake
