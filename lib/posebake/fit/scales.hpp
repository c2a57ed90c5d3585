// The few scales of human movement that several stages share.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// Seconds. A body's movement hardly changes within so short a time to either side, so what is averaged over
/// it loses only noise.
inline constexpr float kMomentSeconds = 0.05F;

/// Hertz. The pelvis, which carries the body's weight, changes its course no faster.
inline constexpr float kPelvisBandwidth = 4;
/// The confidence that a bridged point keeps, since it is a fair guess.
inline constexpr float kLeastConfidence = 0.05F;
/// By the metres of the lowest part above a flat floor, from a body in the air to one on it.
inline constexpr Ramp kOnFloor{0.15F, 0.05F};

/// A distance or a speed: what it is for a typical adult without noise, and what each metre of noise adds.
struct Allowance {
  Vec3 of(const Performer& performer, const Vec3& noise) const {
    return base * performer.calibration.scale + per_noise * noise.array();
  }

  float base;
  float per_noise;
};

/// In m/s, the speed from which a part that seems to slide is doubted to bear weight.
inline constexpr Allowance kSliding{0.1F, 20};
/// Metres above the ground from which a part is doubted to bear weight.
inline constexpr Allowance kBearingHeight{0.012F, 2.5F};
/// Metres. An ankle that is this much higher may still stand on its toes.
inline constexpr float kRaisedHeel = 0.1F;

}  // namespace posebake
