#include "posebake/formats/vmc/messages.hpp"

#include "posebake/core/space.hpp"

namespace posebake {

VmcFrames::VmcFrames(const Motion& motion) : motion_(motion) {
  const auto add_pose = [&](std::string_view address, std::string name) {
    messages_.push_back({std::string(address), "sfffffff", std::move(name), {0, 0, 0, 0, 0, 0, 1}});
  };
  add_pose(kVmcRoot, "root");
  for (const Bone bone : motion.skeleton.bones()) add_pose(kVmcBone, name_of(bone));
  messages_.push_back({std::string(kVmcOk), "i", "", {1}});
  messages_.push_back({std::string(kVmcTime), "f", "", {0}});
}

const std::vector<OscMessage>& VmcFrames::messages(int frame, double seconds) {
  const SpaceMap unity(kUnitySpace);
  for (const Bone bone : motion_.skeleton.bones()) {
    const Vec3 at = unity.from_ours(bone == Bone::Hips ? motion_.hips[frame] : motion_.skeleton.offset[bone]);
    const Quat turn = unity.from_ours(motion_.rotation(frame, bone));
    messages_[1 + index_of(bone)].numbers = {at.x(), at.y(), at.z(), turn.x(), turn.y(), turn.z(), turn.w()};
  }
  messages_.back().numbers[0] = static_cast<float>(seconds);
  return messages_;
}

}  // namespace posebake
