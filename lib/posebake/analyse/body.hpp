// The performer's size, and how wrong the tracker is, measured from the take itself.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// A calibration with the scale and the bones' lengths. `points` are those of `seen`, without gaps.
Calibration measure_body(const PointTracks& points, const Observations& seen);

/// A point's shake from frame to frame, as a standard deviation along each axis.
Vec3 shake_of(const PointTracks& points, Point point);

/// Raises the performer's error to what the take shows. A tracker also errs slowly, which looks like
/// movement, except that it makes bones change their length.
void measure_error(Performer& performer);

}  // namespace posebake
