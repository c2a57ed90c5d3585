// Reading a folder that has a numbered file for each frame.
#pragma once

#include <functional>

#include "posebake/core/notes.hpp"
#include "posebake/formats/io/input.hpp"

namespace posebake {

/// Far more than the most people of a frame take, with their hands and faces.
inline constexpr std::uintmax_t kMaxFrameFileBytes = std::uintmax_t{4} << 20U;

/// Calls `read` with each file of a folder and its number, in order. `read` returns false if the file ends
/// too soon. Such a file is left out with a warning, and so is an empty one. Throws if the folder holds
/// more than one take.
void for_each_frame_file(const Input& folder, Notes& notes, const std::function<bool(Input&, double)>& read);

}  // namespace posebake
