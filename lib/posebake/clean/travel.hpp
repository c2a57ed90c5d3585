// The path through the room that a source does not know.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct TravelOptions {
  bool enabled = true;
  float steadiness = 1;  ///< How strongly the body keeps its speed, against what noisy feet suggest.
};

/// Adds whatever `capture.traits` says is lacking. Along the floor it is the movement that keeps the
/// standing foot still; in the air the body keeps its speed. Height comes from the lowest part of the
/// body, except between a take-off and a landing: then the body flies under gravity.
void recover_travel(Capture& capture, const TravelOptions& options, Notes& notes);

}  // namespace posebake
