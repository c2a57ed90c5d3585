// Where the floor is.
#pragma once

#include <span>

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct FloorOptions {
  bool enabled = true;
  bool follow = true;  ///< In a noisy take, the floor may rise and sink slowly, and differ between shots.
  bool centre = true;  ///< The first person starts over the origin, unless the source has chosen one.
};

/// For each frame, how far above Y = 0 the lowest part of the body is, flesh and sole allowed for.
/// Hands, knees and back count as feet do, so a handstand or a floor move stands on the floor too.
std::vector<float> clearance(const Capture& capture);

/// Raises or lowers everyone by the same amount, which puts the floor at Y = 0.
void find_floor(std::span<Capture> people, const FloorOptions& options, Notes& notes);

/// Raises each point that is lower than its part of the body can be.
void lift_out_of_floor(Capture& capture);

}  // namespace posebake
