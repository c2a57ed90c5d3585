// RTMW3D's demo saves cells of its network's input, with a depth in another unit.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// Whether the numbers are those of that demo: (-x, -depth, up), within its box around the person.
bool are_network_cells(const Body& body, const JointMatch& match);

/// Gives every body in metres about its hips, in a camera's axes. The box follows the person, so the travel
/// is lost. Its size changes from frame to frame, and is found from the lengths of the bones.
void leave_network_cells(Dump& dump, const JointMatch& match);

}  // namespace posebake
