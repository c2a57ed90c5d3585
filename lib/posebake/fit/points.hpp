// The first fit: smooth points that make a body.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/fit/terms/length.hpp"

namespace posebake {

struct SmoothOptions {
  bool enabled = true;
  float strength = 1;  ///< Scales the measured noise.
};

struct PriorOptions {
  bool enabled = true;
  float strength = 1;  ///< Scales the error that is assumed in limbs that were seen.
  std::string file;    ///< Empty for the built-in prior.
};

struct PriorTerm;

/// The mean noise of the elbows, wrists, knees and ankles.
Vec3 limb_noise(const Uncertainty& error);

/// New positions for the performer's points, from the data, smoothness, prior and length terms. `prior` may
/// be null. A take whose noise is too small to see is left as it is, but for its unseen limbs.
void fit_points(Performer& performer, const SmoothOptions& smooth, const LengthOptions& lengths,
                const PriorTerm* prior, Notes& notes);

}  // namespace posebake
