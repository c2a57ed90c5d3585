// Where writers put their bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "posebake/core/platform/system.hpp"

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

/// A Fixed name follows from the file's, so what a killed program left is written over by the next. It is
/// for files that no two programs write at once.
enum class DraftName : std::uint8_t { Unique, Fixed };

/// A file that appears whole or not at all: it is written beside its place under a hidden name,
/// and renamed by commit(). Standard output ("-"), pipes and devices are written directly.
class OutputFile final : public Sink {
 public:
  explicit OutputFile(const std::filesystem::path& path, DraftName name = DraftName::Unique);
  /// Removes what was written, unless it was committed.
  ~OutputFile() override;

  void write(std::string_view bytes) override;
  /// Flushes, so that a full disk shows before any of several outputs is committed.
  void close();
  void commit();

 private:
  [[noreturn]] void give_up(const std::string& cause) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty where the target is written directly.
  std::optional<RemoveOnSignal> guard_;
  FileHandle file_;
};

/// Writes a whole OutputFile at once.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace posebake
