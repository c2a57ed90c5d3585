// The camera's tilt.
#pragma once

#include <span>

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct LevelOptions {
  bool enabled = true;
  float least_deg = 2;  ///< A smaller tilt is left alone.
  /// The same for a source that its producer has levelled. Dancers truly lean by 10 degrees for a whole clip.
  float least_if_levelled_deg = 12;
};

/// Tilts everyone alike so that the floor is level. The floor is a plane through the standing feet;
/// along any direction in which they spread too little, the way people balance over them decides.
/// Returns the turn that it applied.
Quat level(std::span<Capture> people, const LevelOptions& options, Notes& notes);

}  // namespace posebake
