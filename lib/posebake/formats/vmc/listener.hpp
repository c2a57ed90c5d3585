// From VMC messages, live or replayed, to a motion.
#pragma once

#include <bitset>
#include <set>

#include "posebake/core/limits.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/vmc/face_listener.hpp"
#include "posebake/formats/vmc/osc.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {

/// A frame ends at /VMC/Ext/T, or else where a bone comes again. A T that follows no new bone makes no frame,
/// unless the bones have paused while Root moves on. Rotations are local to the Humanoid
/// hierarchy, and Root is folded into Hips. A bone that is not heard for a second goes back to rest.
class VmcListener {
 public:
  /// `arrival` is in seconds, and never goes back.
  void hear(const OscMessage& message, double arrival);
  void count_malformed() { ++malformed_; }
  bool has_heard_a_bone() const { return heard_.any(); }

  bool has_heard(Bone bone) const { return heard_[index_of(bone)]; }
  /// Whether another packet could take it past kMaxFrames.
  bool is_full() const { return frames_.size() + 10'000 > kMaxFrames; }

  /// On an even time grid. `sender` is the avatar that was sent, or null. Throws if no bone was heard.
  Motion finish(const Rig* sender, Notes& notes);
  /// The face alone, also of a stream without a body.
  Face finish_face(Notes& notes);

 private:
  struct Sample {
    Bone bone;
    Quat turn;
  };
  struct Frame {
    double arrival = 0;
    double clock = 0;     ///< The sender's; NaN where it sent none.
    std::size_t end = 0;  ///< In samples_.
    Transform root;
    std::optional<Vec3> hips;
  };

  void hear_time(double clock, double arrival);
  void end_frame(double clock);
  std::vector<double> frame_times() const;
  Rig heard_rig() const;

  std::vector<Sample> samples_;
  std::vector<Frame> frames_;
  Frame open_;
  VmcFaceListener face_;
  Transform next_root_;
  double last_bone_arrival_ = 0;
  std::bitset<kBoneCount> in_frame_;
  std::bitset<kBoneCount> heard_;
  PerBone<Vec3> offsets_ = PerBone<Vec3>::filled(Vec3::Zero());
  std::set<std::string> ignored_;
  int malformed_ = 0;
};

}  // namespace posebake
