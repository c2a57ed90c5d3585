// A C3D file's numbers and parameters, as c3d.org specifies them.
#pragma once

#include <map>
#include <vector>

#include "posebake/formats/io/binary.hpp"

namespace posebake {

inline constexpr std::size_t kC3dBlockBytes = 512;

/// The processor that wrote a file decides its byte order and its kind of float.
enum class C3dProcessor : std::uint8_t { Intel = 84, Dec = 85, Mips = 86 };

class C3dNumbers : public ByteReader {
 public:
  C3dNumbers(std::string_view bytes, C3dProcessor processor) : ByteReader(bytes), processor_(processor) {}

  std::uint16_t word();
  float real();

 private:
  C3dProcessor processor_;
};

struct C3dParameter {
  std::vector<std::string> texts;
  std::vector<double> numbers;  ///< Whole ones are taken as unsigned.
};

using C3dParameters = std::map<std::string, C3dParameter>;

/// Those of the groups POINT, TRIAL and ROTATION, by "group:name" in small letters. `in` stands at the first
/// record, and ends where the parameters do.
C3dParameters read_c3d_parameters(C3dNumbers in);

}  // namespace posebake
