// A face seen from the front, with the body at rest, so that no hand and no turn of the head hides it.
#pragma once

#include "posebake/preview/show.hpp"

namespace posebake {

/// A square around the face of a character at rest.
struct CloseUp {
  Vec3 centre;
  Quat upright;  ///< Turns the rest pose so that the face looks along +Z.
  float size;    ///< Of a side, in metres.
};

/// Nothing for a figure whose motion has no expression and no gaze.
std::optional<CloseUp> close_up_of(const Figure& figure);

/// The strongest expressions of a frame with their weights, such as "blink 0.98". None is under a twentieth.
std::vector<std::string> strongest_expressions(const Motion& motion, int frame, std::size_t most);

}  // namespace posebake
