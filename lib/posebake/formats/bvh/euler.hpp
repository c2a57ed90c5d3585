// Euler angles for BVH channels.
#pragma once

#include <array>
#include <span>

#include "posebake/core/math.hpp"

namespace posebake {

/// The axes of three rotation channels in file order, 0 for X: {2, 0, 1} is R = Rz Rx Ry.
using EulerOrder = std::array<int, 3>;

inline constexpr EulerOrder kZxy{2, 0, 1};

/// Three angles in degrees, in channel order. Doubles, since a long spin adds up many turns.
using EulerAngles = std::array<double, 3>;

/// Follows one joint from frame to frame. Of the triples that give a rotation it takes the one
/// nearest the last, so that programs which interpolate the channels do not spin round.
class EulerTrack {
 public:
  explicit EulerTrack(EulerOrder order = kZxy);

  /// The angles of the next frames; `angles` is as long as `turns`.
  void advance(std::span<const Quat> turns, std::span<EulerAngles> angles);

 private:
  void choose_nearest(float half_sum, float half_difference, float middle);

  EulerOrder order_;
  float parity_;  ///< 1 where the order is a rotation of XYZ, else -1.
  EulerAngles last_{};
};

}  // namespace posebake
