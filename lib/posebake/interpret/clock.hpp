// From a file's timestamps to seconds and a frame rate.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// Sets the recording's rate, and its times if the file has them. A missing timestamp, or one that
/// goes back, comes one usual step after the last. `given_fps`, unless 0, overrides them all.
void read_clock(const Dump& dump, double given_fps, Recording& recording, Notes& notes);

}  // namespace posebake
