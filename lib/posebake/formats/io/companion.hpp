// Files that a model names: its buffers and its textures.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace posebake {

/// The file at the relative path `name`, in which a backslash is a separator too. It goes into the ReadLog.
/// Nothing unless it really lies in `folder` or below it: a model may not reach for other files, by its path
/// or by a link.
std::optional<std::filesystem::path> find_companion(const std::filesystem::path& folder, std::string name);

/// The bytes of that file. Throws if they and the model's `bytes_before` are past kMaxModelBytes.
std::optional<std::string> read_companion(const std::filesystem::path& folder, const std::string& name,
                                          std::size_t bytes_before = 0);

/// The folder of an input's file; empty for one that came from memory or a pipe.
std::filesystem::path folder_of(const std::filesystem::path& file);

}  // namespace posebake
