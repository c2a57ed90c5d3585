// The table of formats that an avatar can have.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

/// The rest skeleton of a PMX, PMD, PMXEditor bone list, VRM, GLB or BVH, recognised by its content.
Rig read_avatar(Input& input, const BoneMap& chosen = {});

/// The same by paths; nothing for an empty `path`.
std::optional<Rig> load_avatar(const std::string& path, const std::string& bone_map_path);

}  // namespace posebake
