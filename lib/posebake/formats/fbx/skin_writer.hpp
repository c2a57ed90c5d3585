// An avatar's mesh, materials and skin in an FBX.
#pragma once

#include "posebake/core/rig.hpp"
#include "posebake/formats/fbx/builder.hpp"

namespace posebake {

/// A node's rest pose in the world, in centimetres.
Affine fbx_bind_matrix(const RigNode& node);

/// `ids` are those of the rig's nodes, and 0 for one that is not in the file. Returns the id of the mesh's
/// node.
std::int64_t add_fbx_skin(FbxBuilder& fbx, const Rig& rig, const std::vector<std::int64_t>& ids,
                          const std::string& name, Notes& notes);

}  // namespace posebake
