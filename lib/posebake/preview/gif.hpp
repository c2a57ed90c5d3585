// A show as an animated GIF, for a chat or a pull request.
#pragma once

#include "posebake/preview/show.hpp"

namespace posebake {

/// It is seen from the front, and repeats. Of a long show only the start is taken, with a warning in `notes`.
std::string animated_gif(const Show& show, Notes& notes);

}  // namespace posebake
