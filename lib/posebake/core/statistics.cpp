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
