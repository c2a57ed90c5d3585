// Left and right that the tracker has exchanged.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct SideOptions {
  bool enabled = true;
  float caution = 1;  ///< Scales the evidence that an exchange needs.
};

/// Exchanges the whole body, its upper or lower half, the arms or the legs wherever that makes the
/// take smoother and the bones truer to their lengths. Each group is one Viterbi pass over the take.
void repair_sides(Capture& capture, const SideOptions& options, Notes& notes);

}  // namespace posebake
