// A limb's roll about its upper bone, carried through the frames in which the limb is straight.
#pragma once

#include <vector>

#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {

/// What a limb's triangle shows in one frame.
struct RollSighting {
  float roll;  ///< From the natural roll for where the limb points; noise where it is straight.
  float bend;  ///< 0 is straight.
  float sine;  ///< Of the bend.
  float natural_step =
      0;  ///< How far the natural roll itself has turned against the trunk since the frame before.
  float tracked_roll = 0;    ///< What the tracker's orientation says, if it has one,
  float tracked_weight = 0;  ///< and how surely.
};

/// One roll for each sighting: the seen one where the limb is well bent, else that of the frames around.
std::vector<float> fit_roll(const std::vector<RollSighting>& seen, const Limb& limb, Solving& job);

}  // namespace posebake
