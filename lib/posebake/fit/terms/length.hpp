// The term that gives bones their lengths.
#pragma once

#include <span>

#include "posebake/core/performer.hpp"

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

  /// Moves one frame's points towards the lengths, each most along its noisiest axis, which for a video is
  /// depth. Returns the largest error that a length had.
  float apply(std::span<Vec3> points, std::span<const float> confidence) const;

  std::vector<Rod> rods;
  std::vector<Vec3> variance;  ///< Of each column.
};

LengthTerm length_term(const Performer& performer, const LengthOptions& options);

}  // namespace posebake
