// The size of noise, measured so that neither a few bad frames nor a tiny change of every frame moves it.
#pragma once

#include "posebake/core/statistics.hpp"

namespace posebake {

/// The mean of the middle half of `values`; 0 where there are none. A median would follow one value's noise.
inline float midmean(std::vector<float> values) {
  std::ranges::sort(values);
  const std::size_t quarter = values.size() / 4;
  double sum = 0;
  for (std::size_t at = quarter; at < values.size() - quarter; ++at) sum += values[at];
  return values.empty() ? 0 : static_cast<float>(sum / static_cast<double>(values.size() - 2 * quarter));
}

/// That of the absolute value of a standard normal variable.
inline constexpr float kMidmeanOfNormal = 0.694F;

/// The standard deviation of the noise in `value(frame)`, which is NaN where unknown. Fourth differences
/// leave little of a real movement, and their midmean ignores the frames in which more is left.
template <class Value>
float noise_in(int frames, const Value& value) {
  std::vector<float> sizes;
  for (int t = 2; t + 2 < frames; t += noise_step(frames)) {
    const float size =
        std::abs(value(t - 2) + value(t + 2) - 4 * (value(t - 1) + value(t + 1)) + 6 * value(t));
    if (!std::isnan(size)) sizes.push_back(size);
  }
  return midmean(std::move(sizes)) / (kMidmeanOfNormal * std::sqrt(70.0F));
}

}  // namespace posebake
