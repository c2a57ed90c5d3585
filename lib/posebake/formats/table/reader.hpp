// Any table of joints: a body on each row, or a joint on each row.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_table(std::string_view head);
Dump read_table(Input& input, const ReadOptions& options, Notes& notes);

/// Rows such as "frame, joint name, x, y, z", or "frame pos|rot name numbers".
bool is_joint_list(std::string_view head);
Dump read_joint_list(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
