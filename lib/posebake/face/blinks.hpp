// Blinks for a motion that has no face.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// The rate of the result.
inline constexpr double kBlinkFps = 30;

/// How far the eyes are shut over the time of the motion, whose first and last frames have them open. The
/// same motion always gets the same blinks.
std::vector<float> natural_blinks(const Motion& motion);

/// The frames in which nothing says what the lids do: all of a motion without expressions or of a tracker
/// that sees no lids, and the long stretches in which a tracker's face is lost.
std::vector<Span> frames_without_lids(const Motion& motion);

}  // namespace posebake
