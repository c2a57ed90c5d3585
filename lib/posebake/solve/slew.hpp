// A speed limit for rotations.
#pragma once

#include <vector>

#include "posebake/solve/limiter.hpp"

namespace posebake {

/// Spreads each step that is too large over the frames on both sides, so that nothing lags.
/// `step(t)` is the angle into frame t; `draw_together(t, share)` moves frames t - 1 and t towards each
/// other by that share of their difference. It also holds at a cut: players interpolate between frames,
/// and would show a half turn there as a limb that whips round.
template <class Step, class DrawTogether>
void limit_slew(int frames, float most, Limiter& limiter, const Step& step,
                const DrawTogether& draw_together) {
  constexpr int kMostRounds = 100;
  std::vector<int> suspects;
  for (int frame = 1; frame < frames; ++frame) {
    if (step(frame) > most) suspects.push_back(frame);
  }
  for (int round = 0; round < kMostRounds && !suspects.empty(); ++round) {
    std::vector<int> next;
    for (const int frame : suspects) {
      const float angle = step(frame);
      if (angle <= most) continue;
      limiter.note(frame, angle - most);
      draw_together(frame, (1 - 0.9F * most / angle) / 2);
      const int first = std::max({1, frame - 1, next.empty() ? 0 : next.back() + 1});
      for (int other = first; other <= std::min(frames - 1, frame + 1); ++other) next.push_back(other);
    }
    suspects = std::move(next);
  }
}

inline void draw_together(Quat& a, Quat& b, float share) {
  const Quat first = a;
  a = slerp(first, b, share);
  b = slerp(b, first, share);
}

}  // namespace posebake
