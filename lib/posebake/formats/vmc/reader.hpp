// A VMC replay: liblo's oscdump text.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

bool is_vmc(std::string_view head);

MotionFile read_vmc(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
