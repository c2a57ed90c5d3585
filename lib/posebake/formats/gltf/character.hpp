// Puts a rig, and its mesh if that is wanted, into a GLB.
#pragma once

#include "posebake/formats/gltf/builder.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {

/// A node's local transform in the file's own axes and scale.
Transform in_gltf(const Rig& rig, int node, Transform local);

/// Adds the rig's nodes at rest, and returns the index of the first. The others follow in the rig's order.
std::size_t add_nodes(GlbBuilder& glb, const Rig& rig);

/// Adds the nodes and a skin, and returns each of the rig's nodes' index in the GLB. A glTF avatar keeps its
/// own nodes, joints and bind pose, so that the animation fits it in any program.
std::vector<std::size_t> add_character(GlbBuilder& glb, const Rig& rig, bool with_mesh, Notes& notes);

Json parentless_nodes(GlbBuilder& glb);

/// Makes the one scene of all nodes that have no parent.
void add_scene(GlbBuilder& glb);

}  // namespace posebake
