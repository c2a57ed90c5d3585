// Little-endian binary records.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "posebake/core/math.hpp"

namespace posebake {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

class ByteWriter {
 public:
  template <class Number>
  void put(Number value) {
    static_assert(std::is_arithmetic_v<Number>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(const Vec3& v) {
    for (const float part : {v.x(), v.y(), v.z()}) put(part);
  }
  void put(const Quat& q) {
    for (const float part : {q.x(), q.y(), q.z(), q.w()}) put(part);
  }
  /// Cut or padded with NULs to `width` bytes.
  void put_padded(std::string_view text, std::size_t width) {
    text = text.substr(0, width);
    bytes += text;
    bytes.append(width - text.size(), '\0');
  }

  std::string bytes;
};

}  // namespace posebake
