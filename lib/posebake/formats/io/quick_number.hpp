// Plain decimals, read eight digits at a time: several times faster than a general parser.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace posebake {

/// Up to eight digits from `at`, as if zeros followed the last. `count` gets how many there were.
inline std::uint32_t eight_digits(const char* at, int& count) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  word ^= 0x3030303030303030U;
  const std::uint64_t others = (word | (word + 0x7676767676767676U)) & 0x8080808080808080U;
  count = std::countr_zero(others) / 8;
  word &= ((others & (0 - others)) >> 7U) - 1;
  // Neighbours are joined pairwise, three times over.
  word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
  word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
  return static_cast<std::uint32_t>(word * 10000 + (word >> 32U));
}

/// So many bytes must be readable from where quick_number starts.
inline constexpr int kQuickNumberBytes = 27;

/// Reads "-123.456" of up to 8 digits before the point and 16 after it, to within a few parts in 1e16, and
/// returns its end. The caller must see that no more of a number follows there. Null if it starts otherwise.
inline const char* quick_number(const char* at, double& value) {
  static constexpr std::array<double, 9> kDivisors{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1};
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  int count = 0;
  value = eight_digits(at, count);
  if (count == 0) return nullptr;
  value /= kDivisors[count];
  at += count;
  if (*at == '.') {
    const double high = eight_digits(++at, count);
    at += count;
    const double low = count == 8 ? eight_digits(at, count) : (count = 0);
    at += count;
    value += (high * 1e8 + low) * 1e-16;
  }
  value = negative ? -value : value;
  return at;
}

}  // namespace posebake
