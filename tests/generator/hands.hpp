// Hands of 21 points, from a motion with fingers.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake::generator {

/// The motion with fingers that each bend at a pace of their own, and with forearms that turn.
Motion with_busy_fingers(const Motion& motion);

/// A row for each frame: the 21 points of the left hand, and then of the right.
Grid<Vec3> hand_points(const Motion& motion);

/// The columns of both grids, side by side.
Grid<Vec3> beside(const Grid<Vec3>& first, const Grid<Vec3>& second);

}  // namespace posebake::generator
