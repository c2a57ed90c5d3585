// 3d-pose-baseline's pos.txt: a frame a line, 17 entries of "label x y z, " in millimetres with Z up.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_pos_txt(std::string_view head);

/// Also reads the start_frame.txt beside the input, if there is one.
Dump read_pos_txt(Input& input, const ReadOptions& options, Notes& notes);

std::filesystem::path start_frame_file(const std::filesystem::path& input);

}  // namespace posebake
