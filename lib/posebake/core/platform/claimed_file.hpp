// A file that only one program has at a time. posix.cpp and windows.cpp each define it.
#pragma once

#include <cstdint>

#include "posebake/core/platform/system.hpp"

namespace posebake {

/// A new, empty file that no other ClaimedFile has, in this program or another. The system ends the claim
/// with the program, so what a killed program left is taken over by the next. The file is removed with this
/// object, or by a signal that ends the program, unless it has been moved.
class ClaimedFile {
 public:
  enum class State : std::uint8_t { Held, Busy, Failed };

  /// It never waits. In the state Failed, errno has the cause.
  explicit ClaimedFile(std::filesystem::path path);
  ~ClaimedFile();
  ClaimedFile(const ClaimedFile&) = delete;
  ClaimedFile& operator=(const ClaimedFile&) = delete;

  State state() const { return state_; }
  const std::filesystem::path& path() const { return path_; }
  /// A stream that writes to it. Closing that keeps the claim. Null, with errno set, on failure.
  FileHandle open() const;
  /// Renames it in one step, over any older file.
  std::error_code move_to(const std::filesystem::path& target);

 private:
  std::filesystem::path path_;
  State state_ = State::Failed;
  std::intptr_t handle_ = -1;
  bool was_moved_ = false;
};

}  // namespace posebake
