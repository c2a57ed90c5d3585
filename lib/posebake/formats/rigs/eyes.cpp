#include "posebake/formats/rigs/eyes.hpp"

#include "posebake/core/error.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Less is the rounding of a file's angles.
constexpr float kLeastGaze = radians(0.05F);

bool names_an_eye(const std::string& name, Side side) {
  // An MMD model keeps its names when it is exported.
  if (side == Side::Left ? name == "左目" || name == "目.L" : name == "右目" || name == "目.R") return true;
  const std::string key = name_key(name);
  return key.starts_with(side == Side::Left ? '<' : '>') &&
         (key.ends_with("eye") || key.ends_with("eyeball"));
}

/// How far an eye has turned from its rest against the head, in the axes of the T-pose.
Quat eye_turn(const Rig& rig, const NodePose& locals, int eye) {
  Quat in_head = Quat::Identity();
  for (const int node : rig.chain(rig.node_of[Bone::Head], eye)) in_head *= locals[node].rotation;
  const Quat& to_t_pose = rig.to_t_pose[Bone::Head];
  return to_t_pose * rig.node(Bone::Head).rotation * in_head *
         (to_t_pose * rig.nodes[eye].rotation).conjugate();
}

}  // namespace

PerSide<int> eyes_by_name(const Rig& rig, int head) {
  auto eyes = PerSide<int>::filled(kNoNode);
  for (int node = size_of(rig.nodes) - 1; node > head; --node) {
    for (const Side side : kSides) {
      if (rig.nodes[node].is_joint && rig.descends(node, head) && names_an_eye(rig.nodes[node].name, side))
        eyes[side] = node;
    }
  }
  return std::ranges::count(eyes, kNoNode) == 0 ? eyes : PerSide<int>::filled(kNoNode);
}

Motion motion_with_gaze(const Rig& rig, double fps, int frames,
                        const std::function<void(int, NodePose&)>& pose_at) {
  const PerSide<int>& eyes = rig.eyes.node;
  std::vector<Quat> gaze;
  Motion motion = motion_from_nodes(rig, fps, frames, [&](int frame, NodePose& pose) {
    pose_at(frame, pose);
    if (std::ranges::count(eyes, kNoNode) > 0) return;
    gaze.push_back(
        blend(eye_turn(rig, pose, eyes[Side::Left]), eye_turn(rig, pose, eyes[Side::Right]), 0.5F));
    if (!gaze.back().coeffs().allFinite()) fail("frame {}: the rotation of an eye is not a number", frame);
  });
  if (std::ranges::any_of(gaze, [](const Quat& turn) { return angle_of(turn) > kLeastGaze; }))
    motion.gaze = std::move(gaze);
  return motion;
}

}  // namespace posebake
