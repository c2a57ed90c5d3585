// What is being recorded, kept on the disk as it arrives.
#pragma once

#include "posebake/core/platform/system.hpp"
#include "posebake/formats/vmc/osc.hpp"

namespace posebake {

/// A VMC replay that can be read at any moment, so that no end of the program loses a recording. It stays
/// on the disk until it is discarded.
class Journal {
 public:
  /// Creates NAME.unfinished.vmc beside `output`, with a number in it if an earlier journal has that name.
  /// For standard output or a device it is in the folder for temporary files.
  explicit Journal(const std::filesystem::path& output);

  const std::filesystem::path& path() const { return path_; }
  /// Why it could not be written to its end, as on a full disk; empty if it could.
  const std::string& failure() const { return failure_; }
  bool has_bones() const { return has_bones_; }

  /// `messages` are those of one packet that VmcListener could use.
  void add(std::span<const OscMessage> messages, double arrival);
  void discard();

 private:
  std::filesystem::path path_;
  FileHandle file_;
  std::string failure_;
  bool has_bones_ = false;
};

}  // namespace posebake
