// The VMC protocol's messages for one frame of a motion.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

inline constexpr std::string_view kVmcRoot = "/VMC/Ext/Root/Pos";
inline constexpr std::string_view kVmcBone = "/VMC/Ext/Bone/Pos";
inline constexpr std::string_view kVmcOk = "/VMC/Ext/OK";
inline constexpr std::string_view kVmcTime = "/VMC/Ext/T";

/// So many messages make a bundle of at most 1,100 bytes, well within one Ethernet frame.
inline constexpr int kVmcMessagesPerBundle = 12;

/// An OSC message whose text, if it has one, comes before its numbers, as in all that posebake needs of VMC.
struct OscMessage {
  std::string address;
  std::string types;  ///< Without the comma.
  std::string text;
  std::vector<float> numbers;
};

/// Each frame is Root, every bone, OK and T, in Unity's axes. Root stays at rest, Hips carries the
/// travel, and the other bones carry their rest offsets, since some receivers apply them.
class VmcFrames {
 public:
  explicit VmcFrames(const Motion& motion);

  /// Valid until the next call. `seconds` is the sender's clock.
  const std::vector<OscMessage>& messages(int frame, double seconds);

 private:
  const Motion& motion_;
  std::vector<OscMessage> messages_;
};

}  // namespace posebake
