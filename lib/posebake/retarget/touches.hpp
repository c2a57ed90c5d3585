// What a performer's hands touch, as goals on a rig.
#pragma once

#include "posebake/kinematics/body_shape.hpp"
#include "posebake/retarget/retarget.hpp"

namespace posebake {

/// In world terms. A track is empty, or has a goal for each frame.
struct ArmGoals {
  PerSide<std::vector<Goal>> palms;
  std::vector<Goal> gap;  ///< From the right wrist to the left.
};

/// Hands that come together keep their gap, to the scale of the arms. A hand that rests on the trunk, the
/// head or a knee gets the same place on the surface of `shape`. `on_rig` is the motion on that shape's
/// skeleton.
ArmGoals find_touches(const Motion& performer, const Motion& on_rig, const BodyShape& shape);

}  // namespace posebake
