// Left and right that the tracker has exchanged.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"
#include "posebake/fit/first_guess.hpp"

namespace posebake {

struct SideOptions {
  bool enabled = true;
  float caution = 1;  ///< Scales the evidence that an exchange needs.
};

/// From -1 to 1: how surely the nose and the knees point to where the body's sides put its front.
float forwardness(const PointTracks& points, int frame);

/// Where exchanging the whole body, its upper or lower half, the arms or the legs makes the take smoother and
/// more human. Each group is one Viterbi pass over the take.
std::vector<Exchange> find_exchanges(const Performer& performer, const SideOptions& options, Notes& notes);

}  // namespace posebake
