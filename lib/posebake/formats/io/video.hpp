// A video, which posebake does not decode, and what to do with one.
#pragma once

#include <string>
#include <string_view>

namespace posebake {

/// Throws if `head` is the start of a video, with the commands that track and convert the file `name`.
void refuse_video(std::string_view head, const std::string& name);

}  // namespace posebake
