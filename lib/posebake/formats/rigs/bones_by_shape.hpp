// Finds the limbs and the head of a rig whose names say nothing.
#pragma once

#include "posebake/core/rig.hpp"

namespace posebake {

/// For a rig that stands along Y or Z with its sides along X. Bones that it has mapped already guide the
/// search. A bone that no joint suits is kNoNode.
PerBone<int> bones_by_shape(const Rig& rig);

/// The Humanoid's three joints among the `chain` of a finger. A bone in the palm is none of them.
std::vector<int> finger_joints(const Rig& rig, int hand, std::vector<int> chain, bool is_thumb);

}  // namespace posebake
