// The members of a ZIP archive in memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace posebake {

struct ZipMember {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::string_view archive;
  std::uint64_t entry = 0;  ///< Its place in the archive's directory.

  /// Its first `count` bytes, or all if it has fewer. Memory grows with what is really there, up to
  /// kMaxInflatedBytes.
  std::string unpack(std::uint64_t count) const;
};

/// They point into `archive`.
std::vector<ZipMember> zip_members(std::string_view archive);

}  // namespace posebake
