// Rotations that a tracker reports badly: those of hands, feet and the head.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// A joint's rotation against its parent as one frame shows it.
struct SeenTurn {
  Quat turn = Quat::Identity();
  float weight = 0;  ///< From 0, where it was not seen, to 1.
};

/// Smooths them. A frame counts for less where it jumps; where no frame nearby counts, the rotation eases
/// back to rest. `hertz` is about the fastest movement that is kept; 0 smooths nothing.
std::vector<Quat> steady(const std::vector<SeenTurn>& turns, float hertz, const Performer& performer);

/// The same for an angle.
void steady(std::vector<float>& angles, const std::vector<float>& weights, float hertz,
            const Performer& performer);

}  // namespace posebake
