// How noisy a take is, measured from the take itself.
#pragma once

#include "posebake/core/capture.hpp"

namespace posebake {

/// 1 from 15 fps on. At lower rates a real movement looks like noise and jumps, by this factor.
inline float coarseness(const Capture& capture) {
  return std::max(1.0F, square(15 / static_cast<float>(capture.fps)));
}

/// The shake of each point from frame to frame, as a standard deviation along each axis. Fourth
/// differences leave almost nothing of a real movement, and their median ignores what remains.
Vec3 shake_of(const Capture& capture, Point point);

/// Sets `capture.noise`. A tracker also errs slowly, which looks like movement, except that it makes
/// bones change their length. So each point's shake is scaled up by what the limbs' lengths show.
void measure_noise(Capture& capture);

/// The mean noise of the elbows, wrists, knees and ankles along each axis.
Vec3 limb_noise(const Capture& capture);

}  // namespace posebake
