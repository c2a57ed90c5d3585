// The table of formats that an avatar can have.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

/// The name of the avatar format that the input's content shows; empty if it shows none.
std::string_view avatar_format(const Input& input);

/// The rest skeleton, mesh and body shape of a PMX, PMD, PMXEditor bone list, VRM, glTF or BVH.
Rig read_avatar(Input& input, const BoneMap& chosen = {});

/// The same by paths; nothing for an empty `path`.
std::optional<Rig> load_avatar(const std::string& path, const std::string& bone_map_path);

}  // namespace posebake
