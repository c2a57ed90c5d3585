// A threshold that grows with the noise.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// A distance or a speed: what it is for a typical adult without noise, and what each metre of noise adds.
struct Allowance {
  float base;
  float per_noise;

  Vec3 of(const Calibration& body, const Vec3& noise) const {
    return base * body.scale + per_noise * noise.array();
  }
};

}  // namespace posebake
