// The term that gives bones their lengths.
#pragma once

#include <span>

#include "posebake/core/performer.hpp"
#include "posebake/fit/curve_fit.hpp"

namespace posebake {

struct LengthOptions {
  bool enabled = true;
  float depth_doubt = 1;  ///< Scales the measured noise in depth: above 1, depth gives way sooner.
};

struct LengthTerm {
  /// A distance that a body keeps, between two columns of its points.
  struct Rod {
    int from;
    int to;
    float length;
    float compliance;  ///< The variance of its true length: a trunk is less rigid than a shin.
  };

  /// Moves the points of four frames at once towards the lengths, each most along its noisiest axis, which
  /// for a video is depth. Returns the largest error that a length had in each frame.
  Lanes apply(std::span<FourPoints> points) const;

  std::vector<Rod> rods;
  std::vector<Vec3> variance;  ///< Of each column.
};

LengthTerm length_term(const Performer& performer, const LengthOptions& options);

}  // namespace posebake
