// The skeleton of a glTF document.
#pragma once

#include "posebake/formats/gltf/document.hpp"
#include "posebake/formats/rigs/people.hpp"

namespace posebake {

/// The key of a document's `extras` which says that its nodes are those of a VRM 0.x, and so face -Z.
inline constexpr const char* kFromVrm0 = "from_vrm0";

struct GltfRig {
  Rig rig;  ///< With the map of the first person.
  std::vector<RigPerson> people;
  std::vector<int> place;              ///< For each of the file's nodes, its index in the rig.
  std::vector<Eigen::Affine3f> world;  ///< Of each of the rig's nodes at rest, with any shear.
};

GltfRig gltf_rig(const GltfDocument& file, const BoneMap& chosen);

}  // namespace posebake
