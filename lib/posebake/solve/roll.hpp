// A limb's roll about its upper bone, carried through the frames in which the limb is straight.
#pragma once

#include <vector>

#include "posebake/core/capture.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/limiter.hpp"

namespace posebake {

/// What a limb's triangle shows in one frame.
struct RollSighting {
  float roll;                ///< From the natural roll for where the limb points; noise where it is straight.
  float bend;                ///< 0 is straight.
  float sine;                ///< Of the bend.
  float tracked_roll = 0;    ///< What the tracker's orientation says, if it has one,
  float tracked_weight = 0;  ///< and how surely.
};

/// One roll for each sighting: the seen one where the limb is well bent, else that of the frames around.
std::vector<float> steady_roll(const std::vector<RollSighting>& seen, const Capture& capture,
                               const Limb& limb, const RollOptions& options, Limiter& limiter);

}  // namespace posebake
