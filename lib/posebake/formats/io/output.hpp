// Where writers put their bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "posebake/core/platform/claimed_file.hpp"

namespace posebake {

class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void write(std::string_view bytes) = 0;
};

class StringSink final : public Sink {
 public:
  void write(std::string_view more) override { bytes += more; }

  std::string bytes;
};

/// A file that appears whole or not at all: it is written beside its place under a hidden name,
/// and renamed by commit(). That name follows from the file's, so a rerun clears what a killed program left.
/// A file that is replaced keeps its permissions, and one in the thread's ReadLog is refused. Standard output
/// ("-"), pipes and devices are written directly.
class OutputFile final : public Sink {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  void write(std::string_view bytes) override;
  /// Flushes, so that a full disk shows before any of several outputs is committed.
  void close();
  void commit();

 private:
  FileHandle open_draft();
  void protect_input() const;
  [[noreturn]] void give_up(const std::string& cause) const;

  std::string name_;
  std::filesystem::path target_;
  std::optional<std::filesystem::perms> old_permissions_;
  std::optional<ClaimedFile> draft_;  ///< Empty where the target is written directly.
  FileHandle file_;
};

/// Throws the error for an output that is an input.
[[noreturn]] void refuse_to_replace(const std::string& input);

/// Writes a whole OutputFile at once.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace posebake
