// C3D, the binary format of optical capture.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_c3d(std::string_view head);

/// Takes the points that are places. Each subject whose name stands before a colon in the labels is a body. A
/// file without points may hold the segments of one.
Dump read_c3d(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
