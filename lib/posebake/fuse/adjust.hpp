// The cameras, from the bodies that they see.
#pragma once

#include "posebake/fuse/glance.hpp"

namespace posebake::fuse {

/// Up to `most` of the first view's seconds, spread evenly over those at which it and another witness see the
/// subject.
std::vector<double> shared_moments(const Subject& subject, const std::vector<Camera>& cameras, int most);

/// Turns and shifts the second witness's camera so that both show about the same body. Its clock is set
/// already.
void place_roughly(const Subject& pair, std::vector<Camera>& cameras);

struct Effort {
  int moments;  ///< For each subject.
  int rounds;
};

/// A bundle adjustment of the cameras' turns, places, zooms and clocks, and of the subjects' lengths. The
/// first camera stays where it is, and the first subject keeps their size.
void adjust(std::vector<Subject>& subjects, std::vector<Camera>& cameras, const Effort& effort);

}  // namespace posebake::fuse
