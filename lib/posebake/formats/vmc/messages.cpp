#include "posebake/formats/vmc/messages.hpp"

#include "posebake/core/space.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// The motion's own skeleton, with an adult's eyes.
Rig rig_with_eyes(const Skeleton& skeleton) {
  Rig rig = rig_of(skeleton);
  for (const Side side : kSides) {
    rig.eyes.node[side] = size_of(rig.nodes);
    rig.nodes.push_back({std::string(kVmcEyes[side]), rig.node_of[Bone::Head],
                         rig.node(Bone::Head).position + Vec3(0.03F * outwards(side), 0.06F, 0.07F)});
  }
  return rig;
}

}  // namespace

Rig vmc_rig(const Rig& avatar) {
  if (!is_vrm(avatar)) return humanoid_part(avatar);
  Rig rig = avatar;
  for (RigNode& node : rig.nodes) {
    if (rig.kind == RigKind::Vrm0) std::tie(node.rotation, node.scale) = std::pair(Quat::Identity(), 1.0F);
  }
  return rig;
}

VmcFrames::VmcFrames(const Motion& motion, const Rig* avatar)
    : motion_(motion),
      rig_(avatar != nullptr && is_vrm(*avatar) ? vmc_rig(*avatar) : rig_with_eyes(motion.skeleton)),
      poser_(rig_, motion) {
  const auto add_pose = [&](std::string_view address, std::string name) {
    messages_.push_back({std::string(address), "sfffffff", std::move(name), {0, 0, 0, 0, 0, 0, 1}});
  };
  add_pose(kVmcRoot, "root");
  for (const Bone bone : motion.posed_bones()) {
    if (!rig_.has(bone)) continue;
    add_pose(kVmcBone, name_of(bone));
    nodes_.push_back(rig_.node_of[bone]);
  }
  for (const Side side : kSides) {
    if (motion.gaze.empty() || rig_.eyes.node[side] == kNoNode) continue;
    add_pose(kVmcBone, std::string(kVmcEyes[side]));
    nodes_.push_back(rig_.eyes.node[side]);
  }
  for (const std::string& name : motion.expression_names)
    messages_.push_back({std::string(kVmcWeight), "sf", name, {0}});
  if (!motion.expression.empty()) messages_.push_back({std::string(kVmcApply)});
  messages_.push_back({std::string(kVmcOk), "i", "", {1}});
  messages_.push_back({std::string(kVmcTime), "f", "", {0}});
}

const std::vector<OscMessage>& VmcFrames::messages(int frame, double seconds) {
  const SpaceMap unity(kUnitySpace);
  const NodePose& pose = poser_.at(frame);
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const Transform& local = pose[nodes_[index]];
    const Vec3 at = unity.from_ours(local.position) / rig_.parent_scale(nodes_[index]);
    const Quat turn = unity.from_ours(local.rotation);
    messages_[1 + index].numbers = {at.x(), at.y(), at.z(), turn.x(), turn.y(), turn.z(), turn.w()};
  }
  for (int channel = 0; channel < motion_.expression.count(); ++channel)
    messages_[1 + nodes_.size() + channel].numbers[0] = motion_.expression(frame, channel);
  messages_.back().numbers[0] = static_cast<float>(seconds);
  return messages_;
}

}  // namespace posebake
