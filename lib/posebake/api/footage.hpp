// From what a caller holds to what the pipeline takes.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/posebake.hpp"

namespace posebake {

/// What messages call it. `view` counts the further views from 1, and is 0 for the input.
std::string name_of(const Footage& footage, int view = 0);

Dump dump_of(const Footage& footage, const ReadOptions& options, Notes& notes);

Baked bake(const Footage& footage, const Settings& settings);

}  // namespace posebake
