// NTU RGB+D's .skeleton: Kinect v2 bodies as counted lines of text.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_ntu(std::string_view head);

Dump read_ntu(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
