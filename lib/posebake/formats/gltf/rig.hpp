// The skeleton of a glTF document.
#pragma once

#include "posebake/formats/gltf/document.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

struct GltfRig {
  Rig rig;
  std::vector<int> place;              ///< For each of the file's nodes, its index in the rig.
  std::vector<Eigen::Affine3f> world;  ///< Of each of the rig's nodes at rest, with any shear.
};

GltfRig gltf_rig(const GltfDocument& file, const BoneMap& chosen);

}  // namespace posebake
