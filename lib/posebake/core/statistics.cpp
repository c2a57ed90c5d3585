#include "posebake/core/statistics.hpp"

#include "posebake/core/grid.hpp"

namespace posebake {

float percentile(std::vector<float> values, float share, float fallback) {
  if (values.empty()) return fallback;
  const float place = share * static_cast<float>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  const float above = *std::min_element(below + 1, values.end());
  return *below + (place - static_cast<float>(below - values.begin())) * (above - *below);
}

// Each pass takes in the neighbours at some distance, which nearly triples the frames that a value covers.
std::vector<float> without_peaks(std::vector<float> values, int reach) {
  const int last = size_of(values) - 1;
  for (int half = 0; half < 2; ++half) {
    for (int covered = 0; covered < reach;) {
      const int away = std::min(2 * covered + 1, reach - covered);
      const std::vector<float> before = values;
      for (int t = 0; t <= last; ++t)
        values[t] = std::min({before[std::max(0, t - away)], before[t], before[std::min(last, t + away)]});
      covered += away;
    }
    for (float& value : values) value = -value;
  }
  return values;
}

std::vector<float> usual_acceleration(const std::vector<Vec3>& track, float frames) {
  std::vector<float> sizes(track.size());
  for (int frame = 0; size_of(track) > 2 && frame < size_of(track); ++frame) {
    const int middle = std::clamp(frame, 1, size_of(track) - 2);
    sizes[frame] = (track[middle - 1] - 2 * track[middle] + track[middle + 1]).norm();
  }
  blur(sizes, frames);
  return sizes;
}

}  // namespace posebake
