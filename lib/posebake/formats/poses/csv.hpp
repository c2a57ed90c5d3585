// A finished motion as a table with a row for each frame.
#pragma once

#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/output_formats.hpp"

namespace posebake {

void write_pose_csv(const WriteJob& job);

bool is_pose_csv(std::string_view head);
/// The columns may come in any order, and as any spreadsheet saves them.
MotionFile read_pose_csv(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
