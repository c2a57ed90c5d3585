// From a motion's expressions to the shape of an avatar's mesh.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

/// The weights of the morph targets of the rig's mesh, by frame and target. A channel of the motion acts on
/// the rig's expression of the same name. A target that nothing moves has no frames.
[[nodiscard]] std::vector<std::vector<float>> morph_weights(const Rig& rig, const Motion& motion);

}  // namespace posebake
