// Robust summaries of a take.
#pragma once

#include <algorithm>
#include <vector>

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

}  // namespace posebake
