// Telling a folder of frames from a folder of numbered takes.
#pragma once

#include "posebake/formats/input_formats.hpp"

namespace posebake {

/// The format in which the folder's files hold one frame each, by a few of them; null if there is none.
const InputFormat* format_of_frames(const Input& folder);

}  // namespace posebake
