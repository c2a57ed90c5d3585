// SMPL-X's jaw and eyes as a tracked face.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// For a body with the sightings of a SmplReader. It is empty if neither the jaw nor an eye ever turns.
std::vector<FaceSighting> smpl_face(const Body& body);

}  // namespace posebake
