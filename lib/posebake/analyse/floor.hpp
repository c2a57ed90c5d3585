// Where the floor is.
#pragma once

#include <span>

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"

namespace posebake {

struct FloorOptions {
  bool enabled = true;
  bool follow = true;  ///< In a noisy take, the floor may rise and sink slowly, and differ between shots.
  bool centre = true;  ///< The first person starts over the origin, unless the source has chosen one.
};

struct Floor {
  Vec3 origin;  ///< The point of the floor that becomes the origin.
  /// For each person, how far the floor seems to lie above the origin in each frame. Empty where it does not
  /// drift.
  std::vector<std::vector<float>> drift;
  bool has_steps = false;
};

/// One floor for everyone: the level of the lowest part of the body, be it a foot, a hand or the back. Where
/// that level changes, a floor that drifts carries a standing foot along, and stairs do not. They count only
/// if `seek_steps`.
Floor find_floor(std::span<const Performer> people, const FloorOptions& options, bool seek_steps,
                 Notes& notes);

}  // namespace posebake
