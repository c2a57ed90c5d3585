// An FBX's nodes as a rig.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/formats/fbx/document.hpp"
#include "posebake/formats/rigs/people.hpp"

namespace posebake {

/// The properties that place a node, and that a take animates.
inline constexpr std::array<const char*, 3> kFbxChannels{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
using FbxChannels = std::array<Eigen::Vector3d, 3>;

struct FbxNode {
  FbxNode(const FbxDocument& file, FbxDocument::Object object);

  /// With its pivots and its rotations before and after. `parent_scaling` is the parent's own channel.
  Affine local(const FbxChannels& values, const Eigen::Vector3d& parent_scaling) const;

  FbxDocument::Object model;
  FbxChannels channels;  ///< Where no take moves it.
  Affine rest;           ///< In the world, from its own axes to posebake's space.

 private:
  Affine before_rotation_;
  Affine before_scaling_;
  Eigen::Vector3d scaling_pivot_;
  int order_ = 0;
  bool ignores_parent_scaling_;
};

struct FbxRig {
  Rig rig;  ///< With the map of the first person.
  std::vector<RigPerson> people;
  std::vector<FbxNode> nodes;              ///< In the rig's order.
  std::vector<FbxDocument::Object> takes;  ///< One for each of the rig's clips.
};

/// It rests in the bind pose where the file has one, and else as its nodes' properties say.
FbxRig fbx_rig(const FbxDocument& file, const BoneMap& chosen);

/// The skinned meshes in the rest pose. Where none has a skin, the rigid ones.
Mesh fbx_mesh(const FbxDocument& file, const FbxRig& skeleton);

}  // namespace posebake
