// Short names for people whose ids are long, as a Kinect's are.
#pragma once

#include <string>
#include <vector>

namespace posebake {

/// A short id itself, or else its last characters: four, or as many as tell it from all other `ids`.
std::string short_label(const std::string& id, const std::vector<std::string>& ids);

}  // namespace posebake
