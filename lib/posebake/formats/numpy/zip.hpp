// The members of a ZIP archive.
#pragma once

#include <memory>
#include <vector>

#include "posebake/core/limits.hpp"
#include "posebake/formats/io/input.hpp"

namespace posebake {

class OpenArchive;

struct ZipMember {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::shared_ptr<OpenArchive> archive;
  std::uint64_t entry = 0;  ///< Its place in the archive's directory.

  /// Its first `count` bytes, or all if it has fewer. Memory grows with what is really there, up to
  /// kMaxInflatedBytes.
  std::string unpack(std::uint64_t count) const;
};

/// Of a file, only the directory is read until a member is unpacked. Throws if there are more than `most`.
std::vector<ZipMember> zip_members(Input& input, std::size_t most = kMaxBones);

/// The most that so many bytes may unpack to.
constexpr std::uint64_t most_inflated_bytes(std::uint64_t packed_bytes) {
  constexpr std::uint64_t kFreePackedBytes = 100'000;
  return std::min<std::uint64_t>(kMaxInflatedBytes, kMaxInflation * (packed_bytes + kFreePackedBytes));
}

}  // namespace posebake
