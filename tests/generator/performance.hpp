// Procedural motion with known true rotations: the source of data/samples and of the tests' inputs.
#pragma once

#include <functional>

#include "posebake/core/motion.hpp"

namespace posebake::generator {

/// Poses one frame, which starts as the T-pose.
class Poser {
 public:
  Poser(Motion& motion, int at) : frame(at), time(static_cast<float>(at / motion.fps)), motion_(motion) {}

  Vec3& hips() { return motion_.hips[frame]; }
  /// Turns a bone further, about an axis of its own.
  Poser& turn(Bone bone, const Vec3& axis, float angle_deg);
  /// From the T-pose: down to the side, then forwards, rolled inwards, and the elbow bent.
  void arm(Side side, float down_deg, float forward_deg, float roll_deg, float bend_deg);
  void hang_arms();
  /// Bends the leg to put the ankle at a world position, with the foot flat. Pose the hips first.
  void stand(Side side, const Vec3& ankle, float heading_deg = 0);

  int frame;
  float time;

 private:
  Motion& motion_;
};

/// On the typical skeleton. Contacts are set where an ankle stands still on the floor.
Motion animate(int frames, const std::function<void(Poser&)>& pose, double fps = 30);

/// Twelve seconds, repeated: steps to the side, forwards and back, a full turn and a jump, with arm
/// work and a twisting trunk throughout. It ends where it began.
Motion dance(double seconds = 12, double fps = 30);

/// Starts at the first corner, facing the second, and walks to each in turn. Y is ignored.
Motion walk(const std::vector<Vec3>& corners);

}  // namespace posebake::generator
