// Points that jump away for a few frames, or make a bone of an impossible length.
#pragma once

#include "posebake/fit/first_guess.hpp"

namespace posebake {

struct OutlierOptions {
  bool enabled = true;
  float jump_mm = 90;         ///< At 30 fps. A smaller jump is left to the fit. Noise raises this.
  float longest_s = 0.27F;    ///< A point that stays away for longer is believed.
  float length_percent = 45;  ///< A limb bone that is off by more, for no longer than that, is not.
};

/// A fast real movement is kept: it speeds up smoothly and keeps the bones' lengths, whereas a tracking
/// error jumps within one frame.
std::vector<Outlier> find_outliers(const Performer& performer, const OutlierOptions& options, Notes& notes);

}  // namespace posebake
