// Figures for the faults that animators mend by hand.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {

struct Quality {
  double slide_cm_per_s = 0;       ///< The mean speed over the floor of a planted ankle.
  double shake_mm_per_frame2 = 0;  ///< The mean acceleration of the 12 limb joints, in frames of 1/30 s.
  double pops_per_minute = 0;      ///< A limb bone rolls by over 45 degrees in 1/30 s.
  double distance_mm = 0;  ///< The mean distance of those joints from the input, relative to the hips.
};

/// Slide counts in the motion's own contacts. `input` has the motion's frames, and may be null.
Quality measure_quality(const Motion& motion, const Capture* input);

double slide_cm_per_s(const AnkleTracks& ankles, const std::vector<Contacts>& planted, double fps);

}  // namespace posebake
