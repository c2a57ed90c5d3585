// Everything that differs between operating systems.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace posebake {

/// Closes any file but the standard streams.
struct FileCloser {
  void operator()(std::FILE* file) const;
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

enum class OpenMode { Read, Write };

/// In binary mode; the path "-" is standard input or output. Null, with errno set, on failure.
FileHandle open_file(const std::filesystem::path& path, OpenMode mode);

/// What errno says, in words.
std::string last_system_error();

long process_id();
bool standard_error_is_terminal();

/// The same for two paths that this system's file names do not tell apart.
std::string comparable_name(const std::filesystem::path& path);

/// While it lives, a signal that ends the program first removes the file. It needs prepare_process().
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(std::filesystem::path file);
  ~RemoveOnSignal();
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;

 private:
  std::filesystem::path file_;
};

/// For a program's start: a closed pipe or a file past its size limit becomes a failed write, not a
/// signal that would leave a draft behind.
void prepare_process();

/// From now on the first Ctrl-C, or request to terminate, only makes was_interrupted() true.
void catch_interrupts();
bool was_interrupted();

/// Japanese Windows' code page, which MMD uses. Nothing where a character has no counterpart.
std::optional<std::string> to_cp932(std::string_view utf8);
std::optional<std::string> from_cp932(std::string_view bytes);

}  // namespace posebake
