// Which of a rig's nodes are the Humanoid bones.
#pragma once

#include <map>
#include <string>

#include "posebake/core/rig.hpp"

namespace posebake {

/// A user's choice: the node's name for a bone, or an empty name for a bone to leave out.
using BoneMap = std::map<Bone, std::string>;

/// From a JSON file; empty for an empty path.
BoneMap load_bone_map(const std::string& path);

/// Applies `chosen`. If the file had no map of its own, finds the other bones by their usual names or
/// else by the skeleton's shape, and the spine by its place. Throws, naming them, if required bones are
/// missing or out of place.
void map_humanoid(Rig& rig, const BoneMap& chosen);

/// Reorders the nodes so that parents come first, and returns each old node's new index. Throws on a
/// loop, a parent that does not exist, or a position that is not a number.
std::vector<int> sort_parents_first(Rig& rig);

}  // namespace posebake
