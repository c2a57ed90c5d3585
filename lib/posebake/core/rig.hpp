// An avatar's whole rest skeleton, with its Humanoid map.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "posebake/core/bone.hpp"
#include "posebake/core/expression.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct BodyShape;
struct GltfDocument;
struct Mesh;

inline constexpr int kNoNode = -1;

/// At rest, in posebake's space and in world terms.
struct RigNode {
  std::string name;
  int parent = kNoNode;  ///< Comes before its children.
  Vec3 position = Vec3::Zero();
  Quat rotation = Quat::Identity();
  std::optional<Vec3> tip;  ///< Where the bone ends, if the file says.
  float scale = 1;          ///< glTF: the size of its axes, in which its children's offsets are given.
  std::vector<std::uint8_t> channels;  ///< BVH: 0 to 2 move along X, Y and Z, and 3 to 5 turn about them.
  int inherits_from = kNoNode;         ///< MMD: it takes a share of that node's own turn, or move, or both.
  float inherited_share = 0;
  bool inherits_turn = true;
  bool inherits_move = false;
  int ik_target = kNoNode;    ///< MMD: it is an IK bone, which pulls that node towards itself
  std::vector<int> ik_links;  ///< by turning these.
  bool is_joint = true;       ///< glTF: false for a node that is no skin's joint, such as a mesh.
  int in_file = kNoNode;      ///< glTF: its index there.
};

enum class RigKind : std::uint8_t { Plain, Mmd, Vrm0, Vrm1, Bvh };

struct Rig {
  std::string name;
  RigKind kind = RigKind::Plain;
  /// From the file's axes and unit to ours, for a format that leaves them open.
  Quat axes = Quat::Identity();
  float metres_per_unit = 1;
  std::vector<RigNode> nodes;
  PerBone<int> node_of = PerBone<int>::filled(kNoNode);
  /// Turns each mapped bone from its rest pose into the T-pose, in world axes.
  PerBone<Quat> to_t_pose = PerBone<Quat>::filled(Quat::Identity());
  int root = kNoNode;      ///< The node that carries a motion's root path, once a writer has chosen one.
  float ankle_height = 0;  ///< Above the floor, on a flat foot.

  std::vector<Expression> expressions;
  Eyes eyes;

  std::shared_ptr<const Mesh> mesh;          ///< Null where the file has none that can be used.
  std::shared_ptr<const BodyShape> shape;    ///< Null for a stock rig, which stands for any body.
  std::shared_ptr<const GltfDocument> gltf;  ///< The file itself, if it is glTF.
  std::vector<std::string> clips;            ///< The names of the animations that the file holds.
  Notes notes;                               ///< What was guessed or left out in reading it.

  bool has(Bone bone) const { return node_of[bone] != kNoNode; }
  const RigNode& node(Bone bone) const { return nodes[node_of[bone]]; }

  float parent_scale(int node) const {
    return nodes[node].parent == kNoNode ? 1 : nodes[nodes[node].parent].scale;
  }

  /// The first joint of that name, or else any such node, or kNoNode.
  int find(std::string_view wanted) const {
    int found = kNoNode;
    for (int index = 0; index < size_of(nodes); ++index) {
      if (nodes[index].name != wanted) continue;
      if (nodes[index].is_joint) return index;
      found = index;
    }
    return found;
  }

  /// Whether `node` is `ancestor`, or hangs from it.
  bool descends(int node, int ancestor) const {
    while (node > ancestor) node = nodes[node].parent;
    return node == ancestor && node != kNoNode;
  }

  /// The lowest node from which both hang, or kNoNode.
  int common_ancestor(int a, int b) const {
    while (a != b) (a > b ? a : b) = nodes[std::max(a, b)].parent;
    return a;
  }

  /// The nodes below `top`, down to and including `bottom`, which hangs from it.
  std::vector<int> chain(int top, int bottom) const {
    std::vector<int> found;
    for (int node = bottom; node > top; node = nodes[node].parent) found.push_back(node);
    return {found.rbegin(), found.rend()};
  }

  /// The nearest mapped bone above `bone`; Hips for Hips.
  Bone mapped_parent(Bone bone) const {
    do bone = parent_of(bone);
    while (bone != Bone::Hips && !has(bone));
    return bone;
  }
};

inline bool is_vrm(const Rig& rig) { return rig.kind == RigKind::Vrm0 || rig.kind == RigKind::Vrm1; }

}  // namespace posebake
