// Joint centres from skin markers.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// If the dump's joints are the markers of a known set, with a pelvis among them, replaces them by the joints
/// of the layout "markers".
void centres_from_markers(Dump& dump, Notes& notes);

}  // namespace posebake
