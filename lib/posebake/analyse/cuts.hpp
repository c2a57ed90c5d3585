// Cuts in the video: the whole body jumps, and stays.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"

namespace posebake {

struct CutOptions {
  bool enabled = true;
  float jump_mm = 200;   ///< Most joints move this much further than their speed explains.
  float blend_s = 0.2F;  ///< How long the transition from one shot to the next takes; 0 keeps a cut sharp.

  /// The frames of a transition on each side of its cut.
  int blend_reach(double fps) const { return nearest_int(blend_s / 2 * fps); }
};

/// The first frame of each shot but the first. Exchanged sides are no cut, but a view from the opposite side
/// is one.
std::vector<int> find_cuts(const Performer& performer, const CutOptions& options, Notes& notes);

}  // namespace posebake
