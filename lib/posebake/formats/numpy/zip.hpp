// The members of a ZIP archive, stored or deflated.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace posebake {

struct ZipMember {
  std::string name;
  std::string_view packed;
  bool is_deflated = false;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;

  /// Its first `count` bytes, or all if it has fewer. Memory grows with what is really there, up to
  /// kMaxInflatedBytes.
  std::string unpack(std::uint64_t count) const;
};

/// They point into `archive`.
std::vector<ZipMember> zip_members(std::string_view archive);

}  // namespace posebake
