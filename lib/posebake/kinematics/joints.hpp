// A motion's joints as points, which is how the stages and the figures of quality see any body.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/point_tracks.hpp"

namespace posebake {

/// The three joints of each limb, and the base of the neck.
std::vector<Point> skeleton_points();

/// Those points of a motion, as an exact tracker would see them.
PointTracks joints_of(const Motion& motion);

}  // namespace posebake
