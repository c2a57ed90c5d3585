// Inverse kinematics for a limb with a hinge in the middle.
#pragma once

#include "posebake/core/math.hpp"

namespace posebake {

/// World rotations to put in front of the bones' own: the lower bone takes both, `bend` first.
struct TwoBoneTurns {
  Quat swing;
  Quat bend;
};

/// Opens or closes the hinge until the limb is `reach` long, then swings it to point along `direction`.
/// `upper` and `lower` are the bones as they stand; a positive turn about the unit `hinge` closes the
/// joint. It never bends backwards or stretches: a reach that is too long leaves it straight.
TwoBoneTurns solve_two_bone(const Vec3& upper, const Vec3& lower, const Vec3& hinge, const Vec3& direction,
                            float reach);

/// The longest that the hinge lets the limb be.
float longest_reach(const Vec3& upper, const Vec3& lower, const Vec3& hinge);

/// Returns where solve_two_bone() would put the joint between the bones, for a hinge along X and an end that
/// reaches for `target`. It takes half as long, since it makes no rotations.
Vec3 middle_joint(const Vec3& upper, const Vec3& lower, const Vec3& target);

}  // namespace posebake
