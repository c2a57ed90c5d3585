// Numbers as text, several times faster than a general formatter.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

namespace posebake {

/// The most that put_decimal writes.
inline constexpr int kDecimalBytes = 32;

/// Writes `value`, rounded to `Places` decimals, and returns its end. Zero is "0", never "-0".
template <int Places>
char* put_decimal(char* out, double value) {
  static_assert(Places % 2 == 0);
  static constexpr auto kPairs = [] {
    std::array<char, 200> pairs{};
    for (std::size_t pair = 0; pair < 100; ++pair) {
      pairs[2 * pair] = static_cast<char>('0' + pair / 10);
      pairs[2 * pair + 1] = static_cast<char>('0' + pair % 10);
    }
    return pairs;
  }();
  constexpr std::uint64_t kScale = [] {
    std::uint64_t scale = 1;
    for (int place = 0; place < Places; ++place) scale *= 10;
    return scale;
  }();

  const double rounded_up = std::abs(value) * kScale + 0.5;
  const auto scaled =
      static_cast<std::uint64_t>(static_cast<std::int64_t>(rounded_up < 1e18 ? rounded_up : 1e18));
  if (scaled == 0) {
    *out = '0';
    return out + 1;
  }
  *out = '-';
  out += value < 0 ? 1 : 0;
  const std::uint64_t whole = scaled / kScale;
  if (whole < 100) {
    // Without a branch on the number of digits, which no processor could predict.
    const std::size_t skipped = whole < 10 ? 1 : 0;
    std::memcpy(out, &kPairs[2 * whole + skipped], 2);
    out += 2 - skipped;
  } else {
    out = std::to_chars(out, out + 20, whole).ptr;
  }
  *out++ = '.';
  std::uint64_t fraction = scaled % kScale;
  for (int place = Places - 2; place >= 0; place -= 2, fraction /= 100) {
    std::memcpy(out + place, &kPairs[2 * (fraction % 100)], 2);
  }
  return out + Places;
}

/// Appends a space and the number.
template <int Places>
void append_decimal(std::string& text, double value) {
  std::array<char, kDecimalBytes + 1> digits{' '};
  text.append(digits.data(), put_decimal<Places>(digits.data() + 1, value));
}

}  // namespace posebake
