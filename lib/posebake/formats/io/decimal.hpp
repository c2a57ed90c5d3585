// Numbers with a fixed count of decimals, as text.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

namespace posebake {

/// The most that put_decimal writes.
inline constexpr int kDecimalBytes = 32;

/// The four characters of each number under 10,000, with the first in the lowest byte.
inline const auto kFourDigits = [] {
  std::array<std::uint32_t, 10'000> words{};
  for (std::uint32_t n = 0; n < words.size(); ++n)
    words[n] = n / 1000 | n / 100 % 10 << 8U | n / 10 % 10 << 16U | n % 10 << 24U | 0x30303030U;
  return words;
}();

/// Writes `value`, rounded to `Places` decimals, and returns its end. Zero is "0", never "-0". An hour of BVH
/// has seven million numbers, so the usual ones are printed without a loop.
template <int Places>
inline char* put_decimal(char* out, double value) {
  static_assert(Places >= 4 && Places <= 8);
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
  const auto put_four = [&](std::uint32_t digits) { std::memcpy(out, &digits, sizeof digits); };
  if (const std::uint64_t whole = scaled / kScale; whole < 10'000) {
    const int zeros = std::countr_zero((kFourDigits[whole] & 0x0F0F0FU) | 0x01000000U) / 8;
    put_four(kFourDigits[whole] >> 8 * zeros);
    out += 4 - zeros;
  } else {
    out = fmt::format_to(out, "{}", whole);
  }
  *out++ = '.';
  const auto decimals = static_cast<std::uint32_t>(scaled % kScale);
  put_four(kFourDigits[decimals / (kScale / 10'000)]);
  out += Places - 4;
  if constexpr (Places > 4) put_four(kFourDigits[decimals % 10'000]);
  return out + 4;
}

/// Appends a space and the number.
template <int Places>
void append_decimal(std::string& text, double value) {
  std::array<char, kDecimalBytes + 1> digits{' '};
  text.append(digits.data(), put_decimal<Places>(digits.data() + 1, value));
}

}  // namespace posebake
