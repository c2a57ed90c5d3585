// What differs between operating systems: posix.cpp and windows.cpp each define all of this.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace posebake {

/// Closes any file but the standard streams.
struct FileCloser {
  void operator()(std::FILE* file) const {
    if (file != stdin && file != stdout) std::fclose(file);
  }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// CreatePrivate fails where the name is taken. Its file is for the owner alone, or on Windows has the rights
/// of its folder.
enum class OpenMode { Read, Write, CreatePrivate };

/// In binary mode; the path "-" is standard input or output. Null, with errno set, on failure.
FileHandle open_file(const std::filesystem::path& path, OpenMode mode);

/// A failure in words, as UTF-8.
std::string describe(const std::error_code& failure);
/// The same for errno.
inline std::string last_system_error() { return describe({errno, std::generic_category()}); }

/// A file's name as the system takes it. Windows reads what is not UTF-8 in its own code page.
std::filesystem::path::string_type native_name(std::string_view utf8);
/// The same for two paths that this system's file names do not tell apart.
std::string comparable_name(const std::filesystem::path& path);

/// Where a path leads, through all links and junctions. Nothing if no file or folder is there.
std::optional<std::filesystem::path> resolved(const std::filesystem::path& path);

/// Whether standard input is read from this file.
bool is_standard_input(const std::filesystem::path& path);
bool is_terminal(std::FILE* stream);
/// A Windows console shows the text whatever its code page; anything else gets the bytes.
void write_text(std::FILE* stream, std::string_view utf8);

long process_id();

/// For a program's start. Returns its arguments in UTF-8, without its own name. From now on a closed pipe
/// or a file past its size limit is a failed write, not a signal that would leave a draft behind.
std::vector<std::string> start_process(int count, char** words);

/// From now on the first Ctrl-C or request to terminate, and the closing of the terminal, only make
/// was_interrupted() true.
void catch_interrupts();
bool was_interrupted();

/// From now on a sleep ends within a millisecond of its time. On Windows it can otherwise be 16 ms late.
void sharpen_sleep();

/// Japanese Windows' code page, which MMD uses. Nothing where a character has no counterpart.
std::optional<std::string> to_cp932(std::string_view utf8);
std::optional<std::string> from_cp932(std::string_view bytes);

}  // namespace posebake
