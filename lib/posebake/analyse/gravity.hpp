// The camera's tilt.
#pragma once

#include <span>

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"

namespace posebake {

struct LevelOptions {
  bool enabled = true;
  float least_deg = 2;  ///< A smaller tilt is left alone.
  /// The same for a source that its producer has levelled. Dancers truly lean by 10 degrees for a whole clip.
  float least_if_levelled_deg = 12;
  float caution = 1;  ///< Scales the evidence that a tilt needs; 0 takes out any.
};

/// The turn that levels everyone, if the evidence for a tilt is clear. It comes from how people balance while
/// they stand, and from the plane of their footprints where that agrees. Stairs tilt the footprints alone.
std::optional<Quat> find_tilt(std::span<const Performer> people, const LevelOptions& options, Notes& notes);

}  // namespace posebake
