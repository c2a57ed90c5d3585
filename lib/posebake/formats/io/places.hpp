// Where paths lead.
#pragma once

#include <filesystem>

namespace posebake {

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Absolute and with its links resolved, as far as it exists. An empty path is the current folder.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether `path` is `folder` or lies below it. Only their names are compared, so give real paths.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// `wanted` if nothing has that name, and else the first free one of NAME-2.EXT, NAME-3.EXT and so on.
std::filesystem::path free_name(const std::filesystem::path& wanted);

}  // namespace posebake
