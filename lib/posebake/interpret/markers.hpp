// Joint centres from skin markers.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// If the dump's joints are the markers of a known set, with a pelvis among them, replaces them by the joints
/// of the layout "markers". Each prefix of their names is a person. Throws if a file that may hold markers
/// has neither those nor the joints of a layout.
void centres_from_markers(Dump& dump, Notes& notes);

}  // namespace posebake
