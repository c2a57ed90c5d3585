#include "posebake/core/spans.hpp"

#include <algorithm>

namespace posebake {

std::vector<Span> merged(std::vector<Span> spans) {
  std::sort(spans.begin(), spans.end(), [](Span a, Span b) { return a.begin < b.begin; });
  std::vector<Span> joined;
  for (const Span span : spans) {
    if (joined.empty() || span.begin > joined.back().end) joined.push_back(span);
    joined.back().end = std::max(joined.back().end, span.end);
  }
  return joined;
}

std::vector<Span> split_at(const std::vector<int>& cuts, int frames) {
  std::vector<Span> spans{{0, frames}};
  for (const int cut : cuts) {
    spans.back().end = cut;
    spans.push_back({cut, frames});
  }
  return spans;
}

int total_length(const std::vector<Span>& spans) {
  int total = 0;
  for (const Span span : spans) total += span.length();
  return total;
}

}  // namespace posebake
