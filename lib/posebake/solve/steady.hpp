// The one smoother of rotations.
#pragma once

#include "posebake/solve/parts.hpp"

namespace posebake {

/// A bone's rotation away from a first guess, as one frame shows it.
struct SeenTurn {
  Vec3 turn = Vec3::Zero();  ///< The axis times the angle.
  float weight = 0;          ///< From 0, where it was not seen, to 1.
};

/// A joint's turn from `guess` to `seen`. It has no weight where it is more than any joint can do.
SeenTurn seen_joint(const Quat& guess, const Quat& seen, float weight);

/// Smooths the turns by their `error` in radians. A frame counts for less where it jumps, and where no frame
/// nearby counts, the turn eases back to the guess.
/// Without `orientations.steady` it only bridges the gaps.
std::vector<Vec3> steady(const std::vector<SeenTurn>& seen, float error, const Solving& job);

}  // namespace posebake
