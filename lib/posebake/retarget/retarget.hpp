// A motion on another body.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

struct RetargetOptions {
  bool enabled = true;  ///< Off: rotations and scaled travel are copied, and the feet are not planted again.
};

/// The same motion on the rig's T-pose skeleton. Limbs point where they did, travel scales with the
/// leg, and the feet are planted on the rig's own legs. A bone that the rig lacks stays at rest, and
/// its neighbours take its rotation.
[[nodiscard]] Motion retarget(const Motion& motion, const Rig& rig, const RetargetOptions& options = {});

}  // namespace posebake
