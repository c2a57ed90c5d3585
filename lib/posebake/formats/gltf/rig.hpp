// The skeleton, the mesh and the face of a glTF document.
#pragma once

#include "posebake/formats/gltf/document.hpp"
#include "posebake/formats/rigs/people.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {

/// The key of a document's `extras` which says that its nodes are those of a VRM 0.x, and so face -Z.
inline constexpr const char* kFromVrm0 = "from_vrm0";

struct GltfRig {
  Rig rig;  ///< With the map of the first person.
  std::vector<RigPerson> people;
  std::vector<int> place;              ///< For each of the file's nodes, its index in the rig.
  std::vector<Eigen::Affine3f> world;  ///< Of each of the rig's nodes at rest, with any shear.
  NodePose saved;  ///< The local transforms that the file gives its nodes, which may be a pose.

  /// The rig's index of one of the file's nodes; kNoNode where there is none.
  int node_at(int index) const { return index >= 0 && index < size_of(place) ? place[index] : kNoNode; }
};

GltfRig gltf_rig(const GltfDocument& file, const BoneMap& chosen);

/// A node's transform within its parent.
Eigen::Affine3f local_matrix(const Json& node);

/// The file's node for a name in the `humanBones` of either version of VRM; kNoNode where there is none.
int vrm_bone_node(const Json& bones, const std::string& name);

/// A skin's joints as the rig's nodes, each with the inverse of its transform when the mesh was bound.
struct GltfSkin {
  std::vector<int> joints;
  std::vector<Eigen::Affine3f> inverse_binds;  ///< Empty where the file gives none.
};
GltfSkin gltf_skin(const GltfDocument& file, const GltfRig& skeleton, int skin);

/// Where a person was saved in a pose, puts their entries of `skeleton.world` into the bind pose. Matrices
/// that do not fit the skeleton are passed over.
void rest_in_bind_pose(const GltfDocument& file, const RigPerson& person, GltfRig& skeleton);

/// Gives the rig its mesh, whose morph targets are those of morphed_nodes(), or else a warning.
void read_gltf_mesh(const GltfDocument& file, GltfRig& skeleton);

/// A VRM's own expressions, and for any other model one for each name of a morph target.
void read_gltf_expressions(const GltfDocument& file, Rig& rig);

/// For a rig with the map of one person.
Eyes gltf_eyes(const GltfDocument& file, const GltfRig& skeleton, const Rig& rig);

}  // namespace posebake
