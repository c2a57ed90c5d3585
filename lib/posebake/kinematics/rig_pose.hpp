// Between a motion on a rig's Humanoid bones and the transforms of all of the rig's nodes.
#pragma once

#include <functional>

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

struct Transform {
  Vec3 position = Vec3::Zero();
  Quat rotation = Quat::Identity();

  Transform operator*(const Transform& child) const {
    return {position + rotation * child.position, rotation * child.rotation};
  }
  Transform inverse() const { return {rotation.conjugate() * -position, rotation.conjugate()}; }
};

/// One transform for each node of a rig.
using NodePose = std::vector<Transform>;

/// Each node relative to its parent, at rest.
NodePose rest_locals(const Rig& rig);
void to_world(const Rig& rig, NodePose& pose);

/// The node that carries the body's travel: Hips, or the one above from which all the body hangs.
int mover_of(const Rig& rig);

/// Poses a rig by a motion that has been retargeted onto it. Nodes outside the Humanoid map stay at rest,
/// unless they are eyes or inherit the turn of one that comes before them.
class RigPoser {
 public:
  RigPoser(const Rig& rig, const Motion& motion);

  /// Local transforms, valid until the next call.
  const NodePose& at(int frame);
  int mover() const { return mover_; }
  bool moves(int node) const { return node == mover_ || node == root_; }
  /// Whether a node that turns keeps one rotation throughout.
  bool holds(int node) const {
    return bone_of_[node] && index_of(*bone_of_[node]) >= motion_.skeleton.bone_count();
  }
  bool turns(int node) const { return turns_[node]; }

 private:
  bool follows(int node) const;

  const Rig& rig_;
  const Motion& motion_;
  std::vector<std::optional<Bone>> bone_of_;
  std::vector<bool> turns_;
  NodePose rest_;
  NodePose local_;
  NodePose world_;
  int mover_;
  int root_;
};

/// The other way: a motion of `frames` on the rig's T-pose skeleton, with its contacts. `pose_at` is
/// called for each frame in turn, and changes the rest pose's local transforms into that frame's.
Motion motion_from_nodes(const Rig& rig, double fps, int frames,
                         const std::function<void(int, NodePose&)>& pose_at);

/// Only the rig's Humanoid bones, where they rest but without rest rotations: what VRM calls normalised.
Rig humanoid_part(const Rig& rig);

}  // namespace posebake
