// A file or standard input, read in blocks, or a folder that has a file for each frame.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "posebake/core/error.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/formats/io/frame_files.hpp"

namespace posebake {

/// A byte-order mark is dropped, and UTF-16 and UTF-32 arrive as UTF-8, so no reader deals with them.
class Input {
 public:
  /// The path "-" is standard input. Throws if the file is missing, unreadable or empty, and for a folder
  /// without numbered files.
  explicit Input(const std::filesystem::path& path);
  /// Bytes that are already in memory.
  Input(std::string name, std::string_view bytes);
  /// A folder that has only these files.
  Input(const std::filesystem::path& folder, FrameFiles files);
  /// One of a folder's files, which reports no progress. Nothing if it is empty.
  static std::optional<Input> of_frame(const std::filesystem::path& file);

  /// A folder has no bytes of its own, and only a format that reads folders can take it.
  bool is_folder() const { return !files_.frames.empty(); }
  const FrameFiles& files() const { return files_; }

  const std::string& name() const { return name_; }
  /// Empty unless this is a file or a folder.
  const std::filesystem::path& path() const { return path_; }
  /// In bytes, which for a folder are those of its frames; 0 for a pipe.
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
  Input() = default;
  void open(const std::filesystem::path& path);
  void decode();
  bool is_blank();

  std::string name_;
  std::filesystem::path path_;
  std::uintmax_t size_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::uintmax_t most_bytes_ = UINTMAX_MAX;
  bool has_byte_order_mark_ = false;
  bool reports_progress_ = true;
  FrameFiles files_;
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
