// Numbers with a fixed count of decimals, as text.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

namespace posebake {

/// The most that put_decimal writes.
inline constexpr int kDecimalBytes = 32;

/// Writes `value`, rounded to `Places` decimals, and returns its end. Zero is "0", never "-0". It is printed
/// as two integers, which fmt does ten times as fast as one floating-point number.
template <int Places>
inline char* put_decimal(char* out, double value) {
  constexpr std::uint64_t kScale = [] {
    std::uint64_t scale = 1;
    for (int place = 0; place < Places; ++place) scale *= 10;
    return scale;
  }();

  const auto scaled =
      static_cast<std::uint64_t>(static_cast<std::int64_t>(std::min(1e18, std::abs(value) * kScale + 0.5)));
  if (scaled == 0) {
    *out = '0';
    return out + 1;
  }
  *out = '-';
  out += std::signbit(value) ? 1 : 0;
  const fmt::format_int whole(scaled / kScale);
  for (const char digit : std::string_view(whole.data(), whole.size())) *out++ = digit;
  // A leading 1 keeps the fraction's zeros, and the point takes its place.
  std::memcpy(out, fmt::format_int(static_cast<unsigned>(kScale + scaled % kScale)).data(), Places + 1);
  *out = '.';
  return out + Places + 1;
}

/// Appends a space and the number.
template <int Places>
void append_decimal(std::string& text, double value) {
  std::array<char, kDecimalBytes + 1> digits{' '};
  text.append(digits.data(), put_decimal<Places>(digits.data() + 1, value));
}

}  // namespace posebake
