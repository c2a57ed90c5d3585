// The part of a VMC stream that moves the face.
#pragma once

#include <map>

#include "posebake/face/face.hpp"
#include "posebake/formats/vmc/osc.hpp"
#include "posebake/kinematics/rig_pose.hpp"

namespace posebake {

/// A weight holds until it is sent again, and shows from the next /VMC/Ext/Blend/Apply on.
class VmcFaceListener {
 public:
  /// False for a message that is malformed, or past the limit of names.
  bool hear_weight(const OscMessage& message);
  void hear_apply(double arrival);
  void hear_eye(Side side, const Quat& local) { open_.eyes[side] = local; }
  void end_frame();

  /// The face in `count` even frames. `times` has the seconds of each frame that has ended. `sender` is the
  /// rig whose bones were sent.
  Face face(const std::vector<double>& times, double fps, int count, const Rig& sender) const;
  /// The same for a stream without a body, whose frames end at each Apply.
  Face face_alone(const Rig& sender) const;

 private:
  struct Moment {
    std::size_t sent = 0;     ///< How many of weights_ had come,
    std::size_t applied = 0;  ///< and had been applied.
    PerSide<std::optional<Quat>> eyes;
  };

  Face sampled_face(const std::vector<Moment>& moments, const std::vector<double>& times, double fps,
                    int count, const Rig& sender) const;

  std::map<std::string, int> channel_of_;
  std::vector<std::pair<int, float>> weights_;
  Moment open_;
  std::vector<Moment> frames_;
  std::vector<Moment> applies_;
  std::vector<double> apply_times_;
};

}  // namespace posebake
