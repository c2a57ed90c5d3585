// A contact sheet of a show.
#pragma once

#include "posebake/preview/show.hpp"

namespace posebake {

/// A PNG of `poses` evenly spaced frames, from the front and from the side, and with a close-up of each face
/// that moves.
std::string contact_sheet(const Show& show, int poses);

}  // namespace posebake
