// One noisy point within a shot, and the terms that fit a curve to it.
#pragma once

#include "posebake/fit/curve_fit.hpp"

namespace posebake {

struct Track {
  std::vector<Lanes> seen;
  std::vector<Lanes> weight;       ///< The precision in each frame, times `variance`.
  Lanes variance = Lanes::Ones();  ///< Of the noise in each lane.
  float slow_variance = 0;         ///< Of the error that is too slow to smooth.
  float fps = 30;
  float scale = 1;  ///< The performer's size.

  // What the fit has found so far.
  std::vector<Lanes> curve;
  std::vector<Lanes> squared_acceleration;  ///< To expect in each frame, in metres per frame^2.
};

/// Tells the tracker's bad moments from fast movement, and sets the first `squared_acceleration`.
void weigh_roughness(Track& track);
/// The curve lies near what was seen, less so where the curve before it could not follow.
void add_data_term(const Track& track, CurveFit<Lanes>& fit);
/// The curve accelerates about as hard as the curve before it did, so still parts are smoothed hard and sharp
/// ones hardly.
void add_smoothness_term(Track& track, CurveFit<Lanes>& fit);

/// One round with both terms.
inline void refine(Track& track, CurveFit<Lanes>& fit) {
  add_data_term(track, fit);
  add_smoothness_term(track, fit);
  track.curve = fit.solve();
}

}  // namespace posebake
