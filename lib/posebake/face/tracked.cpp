#include "posebake/face/tracked.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/shake.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/face/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// One score in each frame. It is NaN where the face was not seen.
using Scores = std::vector<float>;

/// A take counts in percent if over this share of its frames have a score above that. Fewer are faults.
constexpr float kLeastPercentShare = 0.05F;
constexpr float kLeastPercentScore = 5;
/// Seconds. A face that is lost for longer relaxes, which takes kRelaxSeconds.
constexpr double kLongestFaceBridge = 0.5;
constexpr double kRelaxSeconds = 0.4;
/// Seconds to either side over which scores are averaged, if they differ by no more than noise.
constexpr double kFaceSmoothingSeconds = 0.1;
/// In standard deviations of the noise. A larger difference is movement.
constexpr float kNoiseReach = 5;
/// The most noise that is believed. A short take in which the face never rests would measure more.
constexpr float kMostScoreNoise = 0.05F;
/// A score that leaves two calm frames on either side by so much is a fault, from kLeastSpikeFps on.
constexpr float kLeastScoreSpike = 0.25F;
constexpr double kLeastSpikeFps = 24;
/// A lid that closes by so much from its rest is blinking, and is shut at this share of its usual blink.
constexpr float kLeastBlinkRise = 0.3F;
constexpr float kShutShareOfBlink = 0.85F;
/// The score of a shut eye, for a take without a blink.
constexpr float kUsualShutScore = 0.8F;
/// Lids that differ by less than this move together, and by more they wink.
constexpr Ramp kLidsTogether{0.5F, 0.25F};
/// Radians. A performer who faces a screen beside the camera looks aside by up to this throughout.
constexpr float kMostRestingGaze = 0.25F;

constexpr PerSide<int> kLidScores{{arkit("eyeBlinkLeft"), arkit("eyeBlinkRight")}};

std::vector<float> seen_scores(Scores scores) {
  std::erase_if(scores, [](float score) { return std::isnan(score); });
  return scores;
}

/// A frame of the grid between two near sightings is interpolated, and else takes one that is near itself.
std::vector<Scores> scores_on_grid(const std::vector<FaceSighting>& sightings, const FaceClock& clock) {
  constexpr double kLongestStep = 1.7;
  std::vector<Scores> all(kArkitNames.size());
  const auto high = std::ranges::count_if(sightings, [](const FaceSighting& sighting) {
    return std::ranges::any_of(sighting.scores, [](float score) { return score > kLeastPercentScore; });
  });
  const bool is_percent =
      static_cast<float>(high) > kLeastPercentShare * static_cast<float>(sightings.size());
  std::size_t before = 0;
  for (int frame = 0; frame < clock.frames && !sightings.empty(); ++frame) {
    while (before + 1 < sightings.size() && clock.place_of(sightings[before + 1].frame) <= frame) ++before;
    const FaceSighting& a = sightings[before];
    const FaceSighting& b = sightings[std::min(before + 1, sightings.size() - 1)];
    const double since = frame - clock.place_of(a.frame);
    const double until = clock.place_of(b.frame) - frame;
    const bool is_between = since > 0.2 && until > 0.2 && since + until < kLongestStep;
    if (!is_between && std::min(std::abs(since), std::abs(until)) > 0.501) continue;
    const FaceSighting& nearest = std::abs(since) <= std::abs(until) ? a : b;
    for (std::size_t index = 0; index < all.size(); ++index) {
      const float score =
          is_between ? mix(a.scores[index], b.scores[index], static_cast<float>(since / (since + until)))
                     : nearest.scores[index];
      if (!std::isfinite(score)) continue;
      all[index].resize(clock.frames, std::nanf(""));
      all[index][frame] = std::clamp(is_percent ? score / 100 : score, 0.0F, 1.0F);
    }
  }
  return all;
}

void remove_score_spikes(Scores& scores) {
  for (int t = 2; t + 2 < size_of(scores); ++t) {
    const float around = (scores[t - 1] + scores[t + 1]) / 2;
    const float unrest = std::abs(scores[t - 2] - around) + std::abs(scores[t - 1] - scores[t + 1]) +
                         std::abs(scores[t + 2] - around);
    if (std::abs(scores[t] - around) > kLeastScoreSpike + 2 * unrest) scores[t] = around;
  }
}

/// A bilateral filter, which averages noise and leaves the steep sides of a blink alone. Returns the noise.
float smooth_scores(Scores& scores, double fps) {
  if (fps >= kLeastSpikeFps) remove_score_spikes(scores);
  const Scores given = scores;
  const int frames = size_of(scores);
  const float noise = std::min(kMostScoreNoise, noise_in(frames, [&](int frame) { return given[frame]; }));
  const int reach = std::max(1, nearest_int(kFaceSmoothingSeconds * fps));
  for (int frame = 0; frame < frames && noise > 0; ++frame) {
    float sum = 0;
    float weights = 0;
    for (int other = std::max(0, frame - reach); other <= std::min(frames - 1, frame + reach); ++other) {
      const float nearness = 1 - square((given[other] - given[frame]) / (kNoiseReach * noise));
      if (!(nearness > 0)) continue;
      const float weight = nearness * static_cast<float>(reach + 1 - std::abs(other - frame));
      sum += weight * given[other];
      weights += weight;
    }
    if (weights > 0) scores[frame] = sum / weights;
  }
  return noise;
}

/// A face rests for much of a take. One that smiles or gapes throughout does not, so a rest has a ceiling.
float resting_score(int index, const Scores& scores) {
  const std::string_view name = kArkitNames[index];
  if (name.starts_with("eyeBlink")) return std::min(0.45F, percentile(seen_scores(scores), 0.4F));
  const bool rests_low = name == "jawOpen" || name.starts_with("mouthSmile");
  return std::min(rests_low ? 0.15F : 0.4F, percentile(seen_scores(scores), 0.2F));
}

/// The highest score of each blink.
std::vector<float> blink_peaks(const Scores& lid, float rest) {
  std::vector<float> peaks;
  for (const Span span : spans_where(size_of(lid), [&](int at) { return lid[at] > rest + kLeastBlinkRise; }))
    peaks.push_back(*std::max_element(lid.begin() + span.begin, lid.begin() + span.end));
  return peaks;
}

void clean_scores(int index, Scores& scores, double fps) {
  const float noise = smooth_scores(scores, fps);
  if (is_look(kArkitNames[index])) return;
  const float rest = resting_score(index, scores) + noise;
  float full = 1;
  if (std::ranges::count(kLidScores, index) > 0) {
    const float blink = median(blink_peaks(scores, rest), std::max(kUsualShutScore, rest + kLeastBlinkRise));
    full = mix(rest, blink, kShutShareOfBlink);
  }
  for (float& score : scores) score = std::clamp((score - rest) / (full - rest), 0.0F, 1.0F);
}

/// Fills each gap with a line, or with a way to `rest` and back.
template <class T>
void bridge_face(std::vector<T>& values, const std::vector<Span>& gaps, const T& rest, double fps) {
  for (const Span gap : gaps) {
    const bool has_before = gap.begin > 0;
    const bool has_after = gap.end < size_of(values);
    const T before = has_before ? values[gap.begin - 1] : rest;
    const T after = has_after ? values[gap.end] : rest;
    const auto length = static_cast<float>(gap.length() + 1);
    const float relaxing = std::min(static_cast<float>(kRelaxSeconds * fps), length / 2);
    for (int frame = gap.begin; frame < gap.end; ++frame) {
      const auto since = static_cast<float>(frame - gap.begin + 1);
      if (has_before && has_after && gap.length() <= kLongestFaceBridge * fps) {
        values[frame] = mix(before, after, since / length);
      } else {
        values[frame] =
            mix(mix(rest, before, ease(relaxing, 0, since)), after, ease(relaxing, 0, length - since));
      }
    }
  }
}

/// A tracker scores the two lids of one blink apart, and has a squint or a wide eye on top of a shut one.
void harmonise_lids(std::vector<Scores>& all) {
  Scores& left = all[kLidScores[Side::Left]];
  Scores& right = all[kLidScores[Side::Right]];
  for (std::size_t frame = 0; frame < std::min(left.size(), right.size()); ++frame) {
    const auto [less, more] = std::minmax({left[frame], right[frame]});
    const float together = kLidsTogether(more - less);
    // Near to open the more open eye leads, and near to shut the more shut one.
    for (Scores* lid : {&left, &right})
      (*lid)[frame] = mix((*lid)[frame], mix(less, more, ease(0, 1, (less + more) / 2)), together);
    for (const int first : {arkit("eyeSquintLeft"), arkit("eyeWideLeft")}) {
      if (!all[first].empty()) all[first][frame] *= 1 - left[frame];
      if (!all[first + 1].empty()) all[first + 1][frame] *= 1 - right[frame];
    }
  }
}

/// Takes out the gaze's resting direction. Shut eyes show none, so it is bridged through a blink.
void clean_gaze(std::vector<Quat>& gaze, const std::vector<Span>& lost, const Scores& lid, double fps) {
  std::vector<Span> gaps = spans_where(size_of(lid), [&](int frame) { return lid[frame] > 0.5F; });
  gaps.insert(gaps.end(), lost.begin(), lost.end());
  gaps = merged(std::move(gaps));
  std::vector<Vec3> turns(gaze.size());
  std::ranges::transform(gaze, turns.begin(), rotation_vector);
  for (int axis = 0; axis < 3; ++axis) {
    Scores angles(turns.size());
    std::ranges::transform(turns, angles.begin(), [&](const Vec3& turn) { return turn[axis]; });
    for (const Span gap : gaps) std::fill_n(angles.begin() + gap.begin, gap.length(), std::nanf(""));
    const float rest = std::clamp(median(seen_scores(angles)), -kMostRestingGaze, kMostRestingGaze);
    for (Vec3& turn : turns) turn[axis] -= rest;
  }
  bridge_face(turns, gaps, Vec3(Vec3::Zero()), fps);
  std::ranges::transform(turns, gaze.begin(), from_rotation_vector);
}

}  // namespace

Face tracked_face(const std::vector<FaceSighting>& sightings, const FaceClock& clock, bool cleans) {
  if (sightings.empty()) return {};
  check_face_size(kArkitNames.size(), clock.frames);
  std::vector<Scores> all = scores_on_grid(sightings, clock);
  const std::vector<Span> lost = spans_where(clock.frames, [&](int frame) {
    return std::ranges::all_of(all, [&](const Scores& one) { return one.empty() || std::isnan(one[frame]); });
  });
  parallel_for(size_of(all), [&](int index) {
    Scores& scores = all[index];
    if (cleans && !scores.empty()) clean_scores(index, scores, clock.fps);
    bridge_face(scores, spans_where(size_of(scores), [&](int frame) { return std::isnan(scores[frame]); }),
                0.0F, clock.fps);
  });
  if (cleans) harmonise_lids(all);

  Face face{.fps = clock.fps, .lost = lost};
  const Scores lid = all[kLidScores[Side::Left]];
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (!all[index].empty())
      face.channels.push_back({std::string(kArkitNames[index]), std::move(all[index])});
  }
  face.gaze = take_looks(face.channels);
  if (cleans && !face.gaze.empty()) clean_gaze(face.gaze, lost, lid, clock.fps);
  return face;
}

}  // namespace posebake
