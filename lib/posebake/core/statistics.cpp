#include "posebake/core/statistics.hpp"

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

}  // namespace posebake
