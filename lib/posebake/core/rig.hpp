// An avatar's whole rest skeleton, with its Humanoid map.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "posebake/core/bone.hpp"
#include "posebake/core/math.hpp"

namespace posebake {

inline constexpr int kNoNode = -1;

/// At rest, in posebake's space and in world terms.
struct RigNode {
  std::string name;
  int parent = kNoNode;  ///< Comes before its children.
  Vec3 position = Vec3::Zero();
  Quat rotation = Quat::Identity();
  std::optional<Vec3> tip;  ///< Where the bone ends, if the file says.
};

struct Rig {
  std::string name;
  std::vector<RigNode> nodes;
  PerBone<int> node_of = PerBone<int>::filled(kNoNode);
  /// Turns each mapped bone from its rest pose into the T-pose, in world axes.
  PerBone<Quat> to_t_pose = PerBone<Quat>::filled(Quat::Identity());

  bool has(Bone bone) const { return node_of[bone] != kNoNode; }
  const RigNode& node(Bone bone) const { return nodes[node_of[bone]]; }

  /// The first node of that name, or kNoNode.
  int find(std::string_view wanted) const {
    for (int index = 0; index < size_of(nodes); ++index) {
      if (nodes[index].name == wanted) return index;
    }
    return kNoNode;
  }

  /// The nearest mapped bone above `bone`; Hips for Hips.
  Bone mapped_parent(Bone bone) const {
    do bone = parent_of(bone);
    while (bone != Bone::Hips && !has(bone));
    return bone;
  }
};

}  // namespace posebake
