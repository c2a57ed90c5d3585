// One bone key of a VMD, and the curves that lead to it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "posebake/core/math.hpp"

namespace posebake {

/// A cubic Bézier from (0, 0) to (127, 127) that maps the time between two keys to the share of the way.
struct VmdCurve {
  std::uint8_t x1 = 0;
  std::uint8_t y1 = 0;
  std::uint8_t x2 = 127;
  std::uint8_t y2 = 127;

  /// Both run from 0 to 1.
  float at(float time) const;
};

/// In posebake's space.
struct VmdKey {
  Quat turn = Quat::Identity();
  Vec3 move = Vec3::Zero();
  int frame = 0;
  std::array<VmdCurve, 4> curves;  ///< X, Y, Z and rotation, for the interval that ends at this key.
};

using KeysByTrack = std::vector<std::vector<VmdKey>>;

inline constexpr std::size_t kVmdCurveBytes = 64;
inline constexpr std::size_t kVmdNameBytes = 15;

std::array<char, kVmdCurveBytes> pack_curves(const std::array<VmdCurve, 4>& curves);
std::array<VmdCurve, 4> unpack_curves(std::string_view bytes);

}  // namespace posebake
