// Smoothing without lag, as strong as the take's own noise calls for.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct SmoothOptions {
  bool enabled = true;
  float strength = 1;  ///< Scales the measured noise.
};

/// Smooths each point by `capture.noise`: hard where it is nearly still, and little where it moves
/// sharply. A take with next to no noise is not touched.
void smooth(Capture& capture, const SmoothOptions& options, Notes& notes);

/// Takes out what alternates from frame to frame, and keeps 97% of a movement at an eighth of the frame rate.
void remove_flicker(Capture& capture);

/// Whether the noise is too small to see.
bool is_clean(const Capture& capture);

}  // namespace posebake
