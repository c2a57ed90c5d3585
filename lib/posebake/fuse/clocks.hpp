// How two views' clocks lie against each other, from the movement that both show.
#pragma once

#include "posebake/fit/curve_fit.hpp"
#include "posebake/fuse/glance.hpp"

namespace posebake::fuse {

/// The quick part of a body's movement, at a steady rate and with about the same strength throughout.
struct Movement {
  /// It covers the first view's seconds from `from` to `to`.
  Movement(const Witness& witness, const Camera& camera, double from, double to);

  int samples() const { return edges.frames(); }

  double start;           ///< In seconds.
  Channels<Lanes> edges;  ///< A vector for each edge. It is zero where the edge is not seen.
  std::vector<bool> is_seen;
};

struct Offset {
  double seconds;  ///< What the second clock reads when the first reads 0.
  float score;     ///< The correlation, times the square root of the seconds that both views show.
};

/// The few offsets at which two movements are most alike, however their axes are turned. The best is first.
std::vector<Offset> likely_offsets(const Movement& first, const Movement& second);

/// The seconds by which one movement surely runs ahead of the other or behind it, as a mean over short bars.
/// Both have the same axes and samples. Only the movement along `axis` counts, which is one that both views
/// see well.
float timing_spread(const Movement& first, const Movement& second, const Vec3& axis);

}  // namespace posebake::fuse
