// The edits that apply to any motion, wherever it came from.
#pragma once

#include "posebake/pipeline/bake.hpp"

namespace posebake {

/// Mirrors, turns, loops and takes out the travel, in that order and as the settings ask. A take that has its
/// tracked points must not have been extended by held poses yet.
void apply_edits(Baked& baked, const Settings& settings);

/// The first takes of `pieces`, one after another.
Baked joined_takes(std::vector<Baked> pieces, const Settings& settings, Detail detail = Detail::Motion);

/// Bakes each file, joins them, and edits the whole.
Baked bake_joined(const std::vector<std::filesystem::path>& files, const Settings& settings, Detail detail);

}  // namespace posebake
