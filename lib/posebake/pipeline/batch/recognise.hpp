// Which of the files in a folder are takes.
#pragma once

#include <filesystem>

#include "posebake/formats/options.hpp"

namespace posebake {

/// Whether a file, or its start, reads as joints or as a motion. One that is named as a take, or is a damaged
/// file of a known format, counts even if it does not, so that it is reported.
bool is_take(const std::filesystem::path& file, const ReadOptions& options);

}  // namespace posebake
