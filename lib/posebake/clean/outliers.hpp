// Points that jump away for a few frames, or make a bone of an impossible length.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct OutlierOptions {
  bool enabled = true;
  float jump_mm = 90;         ///< A smaller jump is left to the smoother. Noise raises this.
  float longest_s = 0.27F;    ///< A point that stays away for longer is believed.
  float length_percent = 45;  ///< A limb bone that is off by more, for no longer than that, is not.
};

/// Marks them as missing and bridges them. A fast movement has no step in it, and so is kept.
void remove_outliers(Capture& capture, const OutlierOptions& options, Notes& notes);

}  // namespace posebake
