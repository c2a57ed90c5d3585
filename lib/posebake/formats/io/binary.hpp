// Little-endian binary records.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "posebake/core/error.hpp"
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
  void put(const Vec3& v) { bytes.append(reinterpret_cast<const char*>(v.data()), 3 * sizeof(float)); }
  /// The order is x, y, z, w.
  void put(const Quat& q) {
    bytes.append(reinterpret_cast<const char*>(q.coeffs().data()), 4 * sizeof(float));
  }
  /// Cut or padded with NULs to `width` bytes.
  void put_padded(std::string_view text, std::size_t width) {
    text = text.substr(0, width);
    bytes += text;
    bytes.append(width - text.size(), '\0');
  }

  std::string bytes;
};

/// Throws, naming the byte, where the data ends too soon.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  std::size_t place() const { return place_; }
  std::size_t left() const { return bytes_.size() - place_; }

  std::string_view take(std::size_t count) {
    if (count > left())
      fail("is truncated: {} more bytes are needed at byte {}, and {} are left", count, place_, left());
    return bytes_.substr(std::exchange(place_, place_ + count), count);
  }
  void skip(std::size_t count) { take(count); }

  template <class Number>
  Number get() {
    Number value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  Vec3 vector() { return {get<float>(), get<float>(), get<float>()}; }
  Quat quaternion() { return Quat(Eigen::Vector4f{get<float>(), get<float>(), get<float>(), get<float>()}); }

  /// A 32-bit count of records that each take at least `record_bytes`, which the rest of the data can hold.
  std::size_t count(std::size_t record_bytes) {
    const std::size_t records = get<std::uint32_t>();
    if (records > left() / record_bytes)
      fail("is truncated: byte {} counts {} records, and only {} bytes are left", place_ - 4, records,
           left());
    return records;
  }

 private:
  std::string_view bytes_;
  std::size_t place_ = 0;
};

}  // namespace posebake
