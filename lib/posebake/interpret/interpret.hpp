// From a joint file's numbers to points in posebake's space.
#pragma once

#include <filesystem>

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// Maps the joints onto points, converts them to posebake's space, and marks the missing ones.
/// Says in `notes` what it had to guess.
Recording interpret(Dump dump, const ReadOptions& options, Notes& notes);

}  // namespace posebake
