// Depth, and whatever else contradicts the bone lengths.
#pragma once

#include "posebake/core/capture.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct LengthOptions {
  bool enabled = true;
  float depth_doubt = 1;  ///< Scales the measured noise in depth: above 1, depth gives way sooner.
};

/// Moves points until the bones have the performer's lengths. Each moves most along its noisiest axis,
/// which for a video is depth, so what the camera saw is kept.
void fit_lengths(Capture& capture, const LengthOptions& options, Notes& notes);

}  // namespace posebake
