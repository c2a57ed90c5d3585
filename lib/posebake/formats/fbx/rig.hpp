// An FBX's nodes as a rig.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/formats/fbx/document.hpp"
#include "posebake/formats/rigs/people.hpp"

namespace posebake {

/// The properties that place a node, and that a take animates.
inline constexpr std::array<const char*, 3> kFbxChannels{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
using FbxChannels = std::array<Eigen::Vector3d, 3>;

/// A node in the world.
struct FbxPlace {
  Affine world;                                                ///< From its own axes to posebake's space.
  Eigen::Vector3d scaling = Eigen::Vector3d::Ones();           ///< Its own channel,
  Eigen::Vector3d gathered_scaling = Eigen::Vector3d::Ones();  ///< and that with what it inherits.
};

struct FbxNode {
  FbxNode(const FbxDocument& file, FbxDocument::Object object);

  /// With its pivots, its rotations before and after, and its way of inheriting a scaling.
  FbxPlace under(const FbxPlace& parent, const Eigen::Vector3d& translation, const Quat& turn,
                 const Eigen::Vector3d& scaling) const;
  /// Its mesh, or nothing.
  std::vector<FbxDocument::Object> geometry(const FbxDocument& file) const;

  FbxDocument::Object model;
  FbxChannels channels;  ///< Where no take moves it.
  int order = 0;         ///< Of its Euler angles.
  FbxPlace rest;

 private:
  Affine before_rotation_;
  Affine after_rotation_;
  Eigen::Vector3d scaling_pivot_;
  double inheritance_;
};

struct FbxRig {
  /// The node that a cluster of a skin follows, or kNoNode.
  int joint_of(const FbxDocument& file, FbxDocument::Object cluster) const;

  Rig rig;  ///< With the map of the first person.
  std::vector<RigPerson> people;
  std::vector<FbxNode> nodes;              ///< In the rig's order.
  std::vector<FbxDocument::Object> takes;  ///< One for each of the rig's clips.
};

/// It rests in the bind pose where the file has one, and else as its nodes' properties say.
FbxRig fbx_rig(const FbxDocument& file, const BoneMap& chosen);

/// In the rest pose, with their blend shapes: the skinned meshes and those that hang from the body's bones.
/// A file without a skin gives all that it has.
Mesh fbx_mesh(const FbxDocument& file, const FbxRig& skeleton, Notes& notes);

}  // namespace posebake
