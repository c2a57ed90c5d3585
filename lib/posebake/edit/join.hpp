// One take after another.
#pragma once

#include "posebake/fit/plant.hpp"

namespace posebake {

struct JoinOptions {
  float blend_s = 0.4F;  ///< How long the change from one take to the next lasts.
};

struct Joined {
  Motion motion;             ///< Its frames are numbered from 0.
  std::vector<Span> pieces;  ///< The frames that came from each take.
};

/// Puts all takes on the skeleton and the rate of the first. Each starts where the one before ends, heading
/// the same way. A foot that stands in both stays, and the other steps if it must. The time grows in
/// proportion to the frames.
Joined join(std::vector<Motion> takes, const JoinOptions& options = {}, const FeetOptions& feet = {});

}  // namespace posebake
