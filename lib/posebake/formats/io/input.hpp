// A file or standard input, read in blocks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "posebake/core/error.hpp"
#include "posebake/core/platform/system.hpp"

namespace posebake {

/// A byte-order mark is dropped, and UTF-16 and UTF-32 arrive as UTF-8, so no reader deals with them.
class Input {
 public:
  /// The path "-" is standard input. Throws if the file is missing, unreadable or empty.
  explicit Input(const std::filesystem::path& path);
  /// Bytes that are already in memory.
  Input(std::string name, std::string_view bytes);

  const std::string& name() const { return name_; }
  /// Empty unless this is a file.
  const std::filesystem::path& path() const { return path_; }
  /// In bytes; 0 for a pipe.
  std::uintmax_t size() const { return size_; }
  bool has_byte_order_mark() const { return has_byte_order_mark_; }
  Location at(long line = 0) const { return {name_, line}; }

  /// Throws if there are more bytes: at once for a file, and for a pipe when that many have come.
  void limit_size(std::uintmax_t most_bytes);

  /// What has been read and not consumed. At the start it holds enough to recognise the format.
  std::string_view window() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void consume(std::size_t count) { begin_ += count; }
  /// Adds a block to the window, which moves in memory. False at the end of the input.
  bool extend();
  /// Everything that has not been consumed.
  std::string_view rest();

 private:
  void decode();

  std::string name_;
  std::filesystem::path path_;
  std::uintmax_t size_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::uintmax_t most_bytes_ = UINTMAX_MAX;
  bool has_byte_order_mark_ = false;
  FileHandle file_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

/// Whether the bytes look like anything but text.
bool is_binary(std::string_view head);

/// The name of a joint in a text file. Throws unless it is UTF-8, since it could then match no other.
std::string checked_name(std::string_view name);

}  // namespace posebake
