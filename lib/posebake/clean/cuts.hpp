// Cuts in the video: the whole body jumps, and stays.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct CutOptions {
  bool enabled = true;
  float jump_mm = 200;  ///< Most joints move this much further than their speed explains.
};

/// Sets `capture.cuts`. It does not mind exchanged sides, so it can run before they are repaired.
void find_cuts(Capture& capture, const CutOptions& options, Notes& notes);

}  // namespace posebake
