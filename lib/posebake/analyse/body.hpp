// The performer's size, and how noisy the tracker is, measured from the take itself.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// A calibration with the scale and the bones' lengths.
Calibration measure_body(const PointTracks& points, const SourceTraits& traits);

/// A point's shake from frame to frame, as a standard deviation along each axis.
Vec3 shake_of(const PointTracks& points, Point point);

/// The performer's calibration with its noise. A tracker also errs slowly, which looks like movement, except
/// that it makes bones change their length. So each point's shake is scaled by what the limbs' lengths show.
Calibration with_noise(const Performer& performer);

}  // namespace posebake
