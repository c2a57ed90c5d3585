// An avatar's mesh, materials, skin and blend shapes in an FBX.
#pragma once

#include "posebake/core/rig.hpp"
#include "posebake/formats/fbx/builder.hpp"

namespace posebake {

/// A node's rest pose in the world, in centimetres.
Affine fbx_bind_matrix(const RigNode& node);

struct FbxSkinIds {
  std::int64_t model = 0;
  std::vector<std::int64_t> blend_shapes;  ///< For each morph target; 0 for one that moves nothing.
};

/// `ids` are those of the rig's nodes, and 0 for one that is not in the file.
FbxSkinIds add_fbx_skin(FbxBuilder& fbx, const Rig& rig, const std::vector<std::int64_t>& ids,
                        const std::string& name, Notes& notes);

}  // namespace posebake
