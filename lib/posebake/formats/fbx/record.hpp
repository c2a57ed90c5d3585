// FBX as it stands in the file: a tree of named records, each with a list of values.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace posebake {

inline constexpr std::string_view kFbxMagic{"Kaydara FBX Binary  \0\x1A\0", 23};
/// FBX counts time in these, unless its header asks for the newer unit.
inline constexpr double kFbxTicksPerSecond = 46'186'158'000;

/// It points into the file's bytes.
struct FbxValue {
  /// A binary file names its own types. These are those of a text file, apart from its strings.
  static constexpr char kWord = 'W';
  static constexpr char kList = 'w';
  static constexpr char kListOfBits = 'x';  ///< Whole numbers, each of which has the bits of a float.

  char type = 0;
  std::string_view bytes;
  std::uint32_t count = 0;  ///< Of an array's elements.
  bool is_deflated = false;

  /// Each gives 0, or nothing, for a value of another kind.
  std::int64_t whole() const;
  double number() const;
  std::string_view text() const { return type == 'S' || type == 'R' ? bytes : std::string_view(); }
  /// An array's elements. Throws if they are damaged.
  std::vector<double> numbers() const;
};

struct FbxRecord {
  std::string_view name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;

  /// Each gives an empty one where there is none.
  const FbxValue& value(std::size_t index = 0) const;
  const FbxRecord& child(std::string_view wanted) const;
};

/// The top-level records, as the children of one without a name. Versions 7.1 and later are read, as text or
/// with offsets of 32 or 64 bits. Throws, naming the byte or the line, on damage and past the limits.
FbxRecord parse_fbx(std::string_view bytes);

// The parser of text, and the checks that both parsers make.
FbxRecord parse_text_fbx(std::string_view text);
void check_fbx_version(std::int64_t version);
/// Adds an array's `count` to the file's `total`.
void check_fbx_elements(std::size_t count, std::size_t& total);

}  // namespace posebake
