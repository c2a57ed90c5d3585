// Folders and patterns, for batches and for diffs.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace posebake {

/// In order, without hidden files and folders. Links to folders are not followed, so there is no loop.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

bool is_pattern(std::string_view text);

struct Matches {
  std::filesystem::path root;  ///< The part of the pattern before its first wildcard.
  std::vector<std::filesystem::path> paths;
};

/// "*" is any run of characters within a name, "?" any one, and "**" any run of folders.
Matches expand_pattern(const std::filesystem::path& pattern);

/// UTF-8, with "/" on every system.
std::string generic_name(const std::filesystem::path& path);

/// With all the folders above it. Throws an Error that names it.
void make_folder(const std::filesystem::path& folder);

/// The file's exact bytes, a piece at a time. Throws if it cannot be read.
void for_each_block(const std::filesystem::path& file, const std::function<void(std::string_view)>& take);

}  // namespace posebake
