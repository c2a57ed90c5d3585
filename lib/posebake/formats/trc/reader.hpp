// TRC marker files, as Pose2Sim and OpenCap write them.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_trc(std::string_view head);

Dump read_trc(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
