// The VMC protocol's messages for one frame of a motion.
#pragma once

#include "posebake/formats/vmc/osc.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {

inline constexpr std::string_view kVmcRoot = "/VMC/Ext/Root/Pos";
inline constexpr std::string_view kVmcBone = "/VMC/Ext/Bone/Pos";
inline constexpr std::string_view kVmcWeight = "/VMC/Ext/Blend/Val";
inline constexpr std::string_view kVmcApply = "/VMC/Ext/Blend/Apply";
inline constexpr std::string_view kVmcOk = "/VMC/Ext/OK";
inline constexpr std::string_view kVmcTime = "/VMC/Ext/T";
inline constexpr PerSide<std::string_view> kVmcEyes{{"LeftEye", "RightEye"}};

/// So many messages make a bundle of at most 1,100 bytes, well within one Ethernet frame.
inline constexpr int kVmcMessagesPerBundle = 12;

/// The nodes whose local transforms VMC carries for a rig. They are a VRM's own, with any twist node
/// between its bones. Those of a VRM 0.x have no rest rotations.
Rig vmc_rig(const Rig& avatar);

/// Each frame is Root, every bone, the face if there is one, OK and T, in Unity's axes. Root stays at rest,
/// Hips carries the travel, and the other bones carry their rest offsets, since some receivers apply them.
class VmcFrames {
 public:
  /// `avatar` is what the motion has been retargeted onto, or null.
  VmcFrames(const Motion& motion, const Rig* avatar);

  /// Valid until the next call. `seconds` is the sender's clock.
  const std::vector<OscMessage>& messages(int frame, double seconds);

 private:
  const Motion& motion_;
  Rig rig_;
  RigPoser poser_;
  std::vector<int> nodes_;
  std::vector<OscMessage> messages_;
};

}  // namespace posebake
