// Runs of consecutive frames.
#pragma once

#include <algorithm>
#include <vector>

namespace posebake {

/// The frames from `begin` up to, but not including, `end`.
struct Span {
  int begin = 0;
  int end = 0;

  constexpr int length() const { return end - begin; }
  constexpr bool contains(int frame) const { return frame >= begin && frame < end; }
  /// The part that lies within `range`. Its length is 0 if there is none.
  constexpr Span within(Span range) const {
    return {std::clamp(begin, range.begin, range.end), std::clamp(end, range.begin, range.end)};
  }
  bool operator==(const Span&) const = default;
};

/// Every longest run of frames within `range` for which `holds(frame)` is true.
template <class Predicate>
std::vector<Span> spans_where(Span range, const Predicate& holds) {
  std::vector<Span> spans;
  for (int frame = range.begin; frame < range.end; ++frame) {
    if (!holds(frame)) continue;
    if (spans.empty() || spans.back().end != frame) spans.push_back({frame, frame});
    ++spans.back().end;
  }
  return spans;
}

template <class Predicate>
std::vector<Span> spans_where(int frames, const Predicate& holds) {
  return spans_where(Span{0, frames}, holds);
}

/// `spans` in order, with those that touch or overlap joined.
std::vector<Span> merged(std::vector<Span> spans);

/// The `frames` of a take as the stretches between `cuts`, each of which is the first frame of one.
std::vector<Span> split_at(const std::vector<int>& cuts, int frames);

int total_length(const std::vector<Span>& spans);

}  // namespace posebake
