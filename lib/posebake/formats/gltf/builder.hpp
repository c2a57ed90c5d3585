// A GLB under construction. Include this from source files only.
#pragma once

#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/io/output.hpp"

namespace posebake {

enum class GltfComponent : std::uint16_t {
  Byte = 5120,
  UnsignedByte = 5121,
  Short = 5122,
  UnsignedShort = 5123,
  UnsignedInt = 5125,
  Float = 5126
};

class GlbBuilder {
 public:
  /// Each returns the new item's index.
  std::size_t add_view(std::string_view bytes);
  /// `type` is "SCALAR", "VEC3" and so on.
  std::size_t add_accessor(const ByteWriter& values, std::size_t count, const char* type,
                           GltfComponent component = GltfComponent::Float);
  /// With the bounds that positions must state.
  std::size_t add_positions(const std::vector<Vec3>& positions);
  /// The same for `count` offsets that are zero but at `places`, which rise.
  std::size_t add_sparse_positions(std::size_t count, const std::vector<int>& places,
                                   const std::vector<Vec3>& offsets);
  /// Appends to the buffer, and returns where the bytes start.
  std::size_t append(std::string_view bytes);

  /// The JSON and the numbers, as a GLB's two chunks.
  void write(Sink& out);

  Json json = Json::object();

 private:
  std::string buffer_;
};

}  // namespace posebake
