// Smoothing for a motion that already has a skeleton.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"
#include "posebake/fit/first_guess.hpp"
#include "posebake/fit/points.hpp"

namespace posebake {

/// Replaces, by a turn from the frame before to the frame after, the bones that put a joint where it cannot
/// have been.
void bridge_outliers(Motion& motion, const std::vector<Outlier>& outliers);

/// Fits the hips' path and each bone's rotation with the data and smoothness terms, by the noise of each. The
/// skeleton stays, and so does every bone whose noise is too small to see.
void smooth_motion(Motion& motion, const std::vector<int>& cuts, const SmoothOptions& options, Notes& notes);

}  // namespace posebake
