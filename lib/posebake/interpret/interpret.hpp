// From a joint file's numbers to points in posebake's space.
#pragma once

#include <filesystem>

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// Maps the joints onto points, converts them to posebake's space, and marks the missing ones.
/// Says in `notes` what it had to guess.
Recording interpret(Dump dump, const ReadOptions& options, Notes& notes);

/// Whether a file, or its start, reads as joints or as a motion. A Kinect dump counts even if it does not.
bool seems_to_hold_motion(const std::filesystem::path& file, const ReadOptions& options);

}  // namespace posebake
