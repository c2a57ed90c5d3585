// The first fit: smooth points that make a body.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/fit/terms/length.hpp"

namespace posebake {

struct SmoothOptions {
  bool enabled = true;
  float strength = 1;  ///< Scales the measured noise.
};

/// New positions for the performer's points, from the data, smoothness and length terms. A take whose noise
/// is too small to see is left as it is.
void fit_points(Performer& performer, const SmoothOptions& smooth, const LengthOptions& lengths,
                Notes& notes);

}  // namespace posebake
