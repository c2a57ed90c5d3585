// Robust summaries of a take.
#pragma once

#include <algorithm>
#include <vector>

#include "posebake/core/math.hpp"
#include "posebake/core/spans.hpp"

namespace posebake {

/// The value below which `share` (0 to 1) of `values` lie; `fallback` where there are none.
float percentile(std::vector<float> values, float share, float fallback = 0);

inline float median(std::vector<float> values, float fallback = 0) {
  return percentile(std::move(values), 0.5F, fallback);
}

/// A step that visits about 2,000 of `frames`, which is plenty for a median. It is odd, so that it
/// does not keep to one phase of a beat.
constexpr int sampling_step(int frames) { return (frames / 2000) | 1; }

/// `value(frame)` at frames spread evenly over the take.
template <class Value>
std::vector<float> sampled(int frames, const Value& value) {
  std::vector<float> values;
  for (int frame = 0; frame < frames; frame += sampling_step(frames)) values.push_back(value(frame));
  return values;
}

/// A step that visits about 600 of `frames`, which gives the size of noise to within 5%.
constexpr int noise_step(int frames) { return (frames / 600) | 1; }

inline Vec3 mean_of(const std::vector<Vec3>& track, Span frames) {
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  for (int frame = frames.begin; frame < frames.end; ++frame) sum += track[frame].cast<double>();
  return (sum / frames.length()).cast<float>();
}

/// Replaces each value by a weighted mean that reaches about `frames` to either side.
template <class T>
void blur(std::vector<T>& values, float frames) {
  const float keep = frames / (1 + frames);
  if (values.empty()) return;
  // The running mean is a local, so that each step waits for one product and one sum only.
  const auto sweep = [&](auto first, auto last) {
    for (T mean = *first; ++first != last;) *first = mean = T((1 - keep) * *first + keep * mean);
  };
  sweep(values.begin(), values.end());
  sweep(values.rbegin(), values.rend());
}

/// `values` without the peaks that are narrower than twice `reach` frames: a running minimum, and then a
/// running maximum.
std::vector<float> without_peaks(std::vector<float> values, int reach);

/// In each frame, the mean size of a track's second differences over about `frames` to either side.
std::vector<float> usual_acceleration(const std::vector<Vec3>& track, float frames);

}  // namespace posebake
