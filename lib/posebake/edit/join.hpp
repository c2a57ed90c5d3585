// One take after another.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

struct JoinOptions {
  float blend_s = 0.4F;  ///< How long the change from one take to the next lasts.
};

/// Puts `next` on the skeleton and the rate of `motion`, and adds it so that it starts where that ends,
/// heading the same way. A foot that stands in both stays, and the other steps if it must.
void join(Motion& motion, Motion next, const JoinOptions& options, float fade_s);

}  // namespace posebake
