// From the 21 points of a hand to the rotations of its bones.
#pragma once

#include "posebake/core/recording.hpp"

namespace posebake {

/// NaN where a point is missing. Only directions count, so they may have any origin and any unit.
using HandPoints = std::array<Vec3, kHandPoints>;

/// The hand's rotation from the T-pose. Nothing unless the wrist and the knuckles make a palm.
std::optional<Quat> palm_turn(const HandPoints& points, Side side);

/// From -1 to 1: how surely the fingers and the thumb bend to the side on which that hand has its palm.
float palmwardness(const HandPoints& points, const Quat& palm);

/// Each bone of a finger against its parent, within the joints' ranges. The knuckle spreads and bends, and
/// the joints beyond it are hinges. Nothing where a point other than the tip is missing.
std::optional<std::array<Quat, kFingerJoints>> finger_turns(const HandPoints& points, const Quat& palm,
                                                            Side side, int finger);

}  // namespace posebake
