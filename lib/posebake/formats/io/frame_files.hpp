// Files that differ only by a number in their names, as trackers write one for each frame.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace posebake {

struct FrameFile {
  double number = 0;
  std::filesystem::path path;
};

struct FrameFiles {
  /// The longest run of numbered files, in the order of their numbers; empty unless it has two.
  std::vector<FrameFile> frames;
  /// Those of other runs, such as a second video's, that are too long to be passed over.
  std::vector<std::filesystem::path> rivals;
  /// Any other file that has the frames' extension.
  std::vector<std::filesystem::path> others;
};

/// Looks at the names of the .json, .txt and .npy files in a folder, but not at those of hidden ones. Throws
/// if the folder cannot be listed.
FrameFiles frame_files(const std::filesystem::path& folder);

/// In order, without hidden files and folders. Throws if the folder cannot be listed.
std::vector<std::filesystem::directory_entry> entries_of(const std::filesystem::path& folder);

/// The last number in a file's name, before its extension.
std::optional<double> number_in_name(std::string_view name);

}  // namespace posebake
