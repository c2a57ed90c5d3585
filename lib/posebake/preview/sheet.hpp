// A contact sheet of a motion.
#pragma once

#include <string>

#include "posebake/core/motion.hpp"
#include "posebake/core/point_tracks.hpp"

namespace posebake {

/// A PNG of `poses` evenly spaced frames, from the front and from the side, over the floor.
/// `input`, which may be null, is drawn with the skeleton from its first_frame on.
std::string contact_sheet(const Motion& motion, const PointTracks* input, int poses);

}  // namespace posebake
