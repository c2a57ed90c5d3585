#include "posebake/formats/mmd/vmd_key.hpp"

#include <cstring>

namespace posebake {

float VmdCurve::at(float time) const {
  if (x1 == y1 && x2 == y2) return time;
  const auto bezier = [](float first, float second, float t) {
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) / 127 + t * t * t;
  };
  float low = 0;
  float high = 1;
  for (int step = 0; step < 20; ++step) {
    const float middle = (low + high) / 2;
    (bezier(x1, x2, middle) < time ? low : high) = middle;
  }
  return bezier(y1, y2, (low + high) / 2);
}

// The first 16 bytes are the four x1, the four y1, the four x2 and the four y2. The next three rows
// repeat them, each shifted by one more byte. Bytes 2 and 3 are then taken for the physics switch.
std::array<char, kVmdCurveBytes> pack_curves(const std::array<VmdCurve, 4>& curves) {
  // The row is made in two words, since reading back single bytes as one would stall the processor.
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  for (unsigned channel = 0; channel < 4; ++channel) {
    const VmdCurve& curve = curves[channel];
    low |= (curve.x1 | std::uint64_t{curve.y1} << 32U) << 8 * channel;
    high |= (curve.x2 | std::uint64_t{curve.y2} << 32U) << 8 * channel;
  }
  std::array<char, kVmdCurveBytes> bytes{};
  for (std::size_t row = 0; row < 4; ++row, low = low >> 8U | high << 56U, high >>= 8U) {
    std::memcpy(&bytes[16 * row], &low, sizeof low);
    std::memcpy(&bytes[16 * row + 8], &high, sizeof high);
  }
  bytes[2] = bytes[3] = 0;
  return bytes;
}

std::array<VmdCurve, 4> unpack_curves(std::string_view bytes) {
  std::array<VmdCurve, 4> curves;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const auto value = [&](std::size_t which) {
      return std::min<std::uint8_t>(bytes[16 * channel + 4 * which], 127);
    };
    curves[channel] = {value(0), value(1), value(2), value(3)};
  }
  return curves;
}

}  // namespace posebake
