// What is being recorded, kept on the disk as it arrives.
#pragma once

#include "posebake/formats/io/output.hpp"
#include "posebake/formats/vmc/osc.hpp"

namespace posebake {

/// A VMC replay of every message that arrived. It can be read at any moment, so that no end of the program
/// loses a recording, and it stays on the disk until it is discarded. Only its owner may read it.
class Journal {
 public:
  /// Creates NAME.unfinished.vmc beside `output`, with a number in it if an earlier journal has that name.
  /// For standard output or a device it is in the folder for temporary files.
  explicit Journal(const std::filesystem::path& output);

  const std::filesystem::path& path() const { return path_; }
  /// Why it could not be written to its end, as on a full disk; empty if it could.
  const std::string& failure() const { return failure_; }
  bool is_empty() const { return written_bytes_ == 0 && unwritten_.empty(); }

  /// `messages` are those of one packet.
  void add(std::span<const OscMessage> messages, double arrival);
  /// Writes all that was added, even what the disk did not take.
  void copy_to(Sink& out) const;
  /// Ends it, and renames it NAME.recorded.vmc if it is whole.
  void keep();
  void discard();

 private:
  std::filesystem::path beside_;
  std::filesystem::path path_;
  FileHandle file_;
  std::uintmax_t written_bytes_ = 0;
  std::string unwritten_;
  std::string failure_;
};

}  // namespace posebake
