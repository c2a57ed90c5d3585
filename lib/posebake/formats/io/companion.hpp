// Files that a model names: its buffers and its textures.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace posebake {

/// The bytes of the file at the relative path `name`, in which a backslash is a separator too. Nothing if
/// there is no such file in `folder` or below it: a model may not reach for other files. Throws past
/// kMaxModelBytes.
std::optional<std::string> read_companion(const std::filesystem::path& folder, std::string name);

/// The folder of an input's file; empty for one that came from memory or a pipe.
std::filesystem::path folder_of(const std::filesystem::path& file);

}  // namespace posebake
