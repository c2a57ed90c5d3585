// Feet that stand still, on the floor.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct FeetOptions {
  bool enabled = true;
  float tolerance = 1;  ///< Scales how fast and how far a foot may seem to move, and still be planted.
  float fade_s = 0.1F;  ///< How long a correction lasts before and after a contact.
};

/// Sets `capture.contacts`, gives each ankle one position for each contact, and lifts every point out
/// of the floor. The legs are bent to match once they have been solved: see plant_feet.
void pin_feet(Capture& capture, const FeetOptions& options, Notes& notes);

/// How far from its true place an ankle may be along each axis, in metres.
Vec3 ankle_doubt(const Capture& capture, Side side);

}  // namespace posebake
