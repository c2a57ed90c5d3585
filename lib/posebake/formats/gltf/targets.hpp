// The morph targets of a glTF document, numbered as the rig's mesh numbers them.
#pragma once

#include "posebake/formats/gltf/document.hpp"

namespace posebake {

/// The key of a node's `extras` which says that it carries a motion's face: its weights are the expressions,
/// and its rotation is the gaze.
inline constexpr const char* kFaceProperty = "holds_face";
/// The key of a mesh's `extras` which says that it has no surface, and is only there to own weights.
inline constexpr const char* kStandInProperty = "stand_in";

/// A node whose mesh has morph targets.
struct MorphedNode {
  int node = 0;
  int first = 0;                   ///< The number of its first target among those of the document.
  std::vector<std::string> names;  ///< A target without a name is called after its node and its place.
};

/// In the file's order. Throws past kMaxMorphTargets.
std::vector<MorphedNode> morphed_nodes(const GltfDocument& file);

/// As the rig calls it.
std::string gltf_node_name(const GltfDocument& file, int node);

/// The name of the expression that moves one node's target alone, and not all targets of that name.
std::string own_target_name(const GltfDocument& file, const MorphedNode& owner, int slot);

}  // namespace posebake
