#include "posebake/formats/vmc/messages.hpp"

#include "posebake/core/space.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {

Rig vmc_rig(const Rig& avatar) {
  if (!is_vrm(avatar)) return humanoid_part(avatar);
  Rig rig = avatar;
  for (RigNode& node : rig.nodes) {
    if (rig.kind == RigKind::Vrm0) std::tie(node.rotation, node.scale) = std::pair(Quat::Identity(), 1.0F);
  }
  return rig;
}

VmcFrames::VmcFrames(const Motion& motion, const Rig* avatar)
    : rig_(avatar != nullptr && is_vrm(*avatar) ? vmc_rig(*avatar) : rig_of(motion.skeleton)),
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
  messages_.back().numbers[0] = static_cast<float>(seconds);
  return messages_;
}

}  // namespace posebake
