// The files that a piece of work depends on, whoever names them: the user, a setting or a model.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace posebake {

/// While it lives, it lists the files that this thread reads, and no OutputFile of this thread replaces one
/// of them. A log hides the one before it until it ends.
class ReadLog {
 public:
  using Files = std::set<std::filesystem::path>;

  explicit ReadLog(const Files& known = {});
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

  /// The paths are absolute, and their links are not resolved.
  const Files& files() const { return files_; }

 private:
  friend void log_read(const std::filesystem::path& file);
  friend bool was_read(const std::filesystem::path& path);

  Files files_;
  std::set<std::string> real_names_;
  ReadLog* previous_;
};

/// It does nothing in a thread that has no log.
void log_read(const std::filesystem::path& file);

/// Whether the path leads to a regular file of this thread's log.
bool was_read(const std::filesystem::path& path);

}  // namespace posebake
