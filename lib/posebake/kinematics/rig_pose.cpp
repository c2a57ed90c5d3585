#include "posebake/kinematics/rig_pose.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

Transform rest_world(const Rig& rig, int node) {
  return node == kNoNode ? Transform() : Transform{rig.nodes[node].position, rig.nodes[node].rotation};
}

bool shows_gaze(const Rig& rig, const Motion& motion, int node) {
  return !motion.gaze.empty() && std::ranges::count(rig.eyes.node, node) > 0;
}

}  // namespace

NodePose rest_locals(const Rig& rig) {
  NodePose pose;
  for (int node = 0; node < size_of(rig.nodes); ++node)
    pose.push_back(rest_world(rig, rig.nodes[node].parent).inverse() * rest_world(rig, node));
  return pose;
}

void to_world(const Rig& rig, NodePose& pose) {
  for (int node = 0; node < size_of(pose); ++node) {
    if (const int parent = rig.nodes[node].parent; parent != kNoNode) pose[node] = pose[parent] * pose[node];
  }
}

int mover_of(const Rig& rig) {
  return std::max(0, rig.common_ancestor(rig.node_of[Bone::Hips], rig.node_of[Bone::Spine]));
}

RigPoser::RigPoser(const Rig& rig, const Motion& motion)
    : rig_(rig),
      motion_(motion),
      bone_of_(rig.nodes.size()),
      rest_(rest_locals(rig)),
      local_(rest_),
      world_(rest_),
      mover_(mover_of(rig)),
      root_(motion.root_path.empty() ? kNoNode : rig.root) {
  for (const Bone bone : motion.posed_bones()) {
    if (rig.has(bone)) bone_of_[rig.node_of[bone]] = bone;
  }
  for (int node = 0; node < size_of(rig.nodes); ++node)
    turns_.push_back(bone_of_[node] || follows(node) || shows_gaze(rig, motion, node) ||
                     (root_ != kNoNode && moves(node)));
}

bool RigPoser::follows(int node) const {
  const RigNode& own = rig_.nodes[node];
  return own.inherits_turn && own.inherits_from != kNoNode && own.inherits_from < node &&
         turns(own.inherits_from);
}

const NodePose& RigPoser::at(int frame) {
  WorldPose pose = world_pose(motion_, frame);
  for (const Bone bone : motion_.posed_bones().subspan(motion_.skeleton.bone_count()))
    pose.rotation[bone] = pose.rotation[parent_of(bone)] * motion_.local(frame, bone);
  for (int node = 0; node < size_of(rest_); ++node) {
    const RigNode& rest = rig_.nodes[node];
    const Transform parent = rest.parent == kNoNode ? Transform() : world_[rest.parent];
    if (const auto bone = bone_of_[node]) {
      local_[node].rotation =
          (parent.rotation.conjugate() * pose.rotation[*bone] * rig_.to_t_pose[*bone] * rest.rotation)
              .normalized();
    } else if (node == root_) {
      const Footprint& path = motion_.root_path[frame];
      local_[node] = parent.inverse() * Transform{path.place, turn_about(Vec3::UnitY(), path.heading)} *
                     rest_world(rig_, node);
    } else if (node == mover_ && root_ != kNoNode) {
      local_[node].rotation = parent.rotation.conjugate() * rest.rotation;
    } else if (shows_gaze(rig_, motion_, node)) {
      const Quat turn = from_rotation_vector(rig_.eyes.share * rotation_vector(motion_.gaze[frame]));
      local_[node].rotation = (parent.rotation.conjugate() * pose.rotation[Bone::Head] * turn *
                               rig_.to_t_pose[Bone::Head] * rest.rotation)
                                  .normalized();
    } else if (follows(node)) {
      local_[node].rotation =
          from_rotation_vector(rest.inherited_share * rotation_vector(local_[rest.inherits_from].rotation));
    }
    if (node == mover_) {
      const Vec3 place = pose.position[Bone::Hips] + rest.position - rig_.node(Bone::Hips).position;
      local_[node].position = parent.rotation.conjugate() * (place - parent.position);
    }
    world_[node] = parent * local_[node];
  }
  return local_;
}

Motion motion_from_nodes(const Rig& rig, double fps, int frames,
                         const std::function<void(int, NodePose&)>& pose_at) {
  Motion motion(t_pose_skeleton(rig), fps, frames);
  const NodePose rest = rest_locals(rig);
  NodePose pose;
  for (int frame = 0; frame < frames; ++frame) {
    pose = rest;
    pose_at(frame, pose);
    to_world(rig, pose);
    for (const Bone bone : motion.skeleton.bones()) {
      Quat& turn = motion.rotation(frame, bone);
      if (!rig.has(bone)) {
        turn = motion.rotation(frame, parent_of(bone));
        continue;
      }
      turn = (pose[rig.node_of[bone]].rotation * (rig.to_t_pose[bone] * rig.node(bone).rotation).conjugate())
                 .normalized();
      if (!(turn.squaredNorm() > 0.5F))
        fail("frame {}: the rotation of {} is not a number", frame, rig.node(bone).name);
    }
    // Placed by the hip joints, since a node between them and Hips may turn or move.
    const Vec3 hip_joints = midpoint(pose[rig.node_of[Bone::LeftUpperLeg]].position,
                                     pose[rig.node_of[Bone::RightUpperLeg]].position);
    motion.hips[frame] = hip_joints - motion.rotation(frame, Bone::Hips) *
                                          midpoint(motion.skeleton.offset[Bone::LeftUpperLeg],
                                                   motion.skeleton.offset[Bone::RightUpperLeg]);
    if (!(motion.hips[frame].cwiseAbs().sum() < kMaxCoordinate))
      fail("frame {}: the position of the hips is not a number, or out of range", frame);
  }
  make_local(motion.rotation);
  return motion;
}

Rig humanoid_part(const Rig& rig) {
  Rig part{.name = rig.name, .to_t_pose = rig.to_t_pose, .ankle_height = rig.ankle_height};
  for (const Bone bone : kAllBones) {
    if (!rig.has(bone)) continue;
    part.nodes.push_back({name_of(bone), part.node_of[rig.mapped_parent(bone)], rig.node(bone).position});
    part.node_of[bone] = size_of(part.nodes) - 1;
  }
  return part;
}

}  // namespace posebake
