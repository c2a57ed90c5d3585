#include "posebake/measure/quality.hpp"

#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

class Mean {
 public:
  void add(double value) {
    sum_ += value;
    ++count_;
  }
  double value() const { return count_ > 0 ? sum_ / static_cast<double>(count_) : 0; }

 private:
  double sum_ = 0;
  long count_ = 0;
};

void add_distances(const WorldPose& pose, const Capture& input, int frame, Mean& distance) {
  const Vec3 shift = midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]) -
                     input.middle(frame, Point::LeftHip);
  for (const Limb& limb : kLimbs) {
    for (const auto& [point, bone] : {std::pair{limb.root(), limb.upper()},
                                      {limb.joint(), limb.lower()},
                                      {limb.end(), limb.extremity()}}) {
      if (input.trust(frame, point) > 0)
        distance.add((pose.position[bone] - shift - input.at(frame, point)).norm());
    }
  }
}

}  // namespace

double slide_cm_per_s(const AnkleTracks& ankles, const std::vector<Contacts>& planted, double fps) {
  Mean step;
  for (const Side side : kSides) {
    for (int frame = 1; frame < size_of(planted); ++frame) {
      if (planted[frame][side] && planted[frame - 1][side])
        step.add(ground_length(ankles[side][frame] - ankles[side][frame - 1]));
    }
  }
  return 100 * step.value() * fps;
}

Quality measure_quality(const Motion& motion, const Capture* input) {
  const double pace = motion.fps / 30;
  Mean shake;
  Mean distance;
  int pops = 0;
  std::array<WorldPose, 3> recent;
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose& now = recent[frame % 3] = world_pose(motion, frame);
    if (input != nullptr) add_distances(now, *input, frame, distance);
    if (frame == 0) continue;
    const WorldPose& before = recent[(frame - 1) % 3];
    for (const Limb& limb : kLimbs) {
      for (const Bone bone : {limb.upper(), limb.lower()}) {
        const float roll = twist_angle(before.rotation[bone].conjugate() * now.rotation[bone], limb.along());
        pops += std::abs(roll) * pace > radians(45) ? 1 : 0;
      }
      if (frame == 1) continue;
      for (const Bone bone : {limb.upper(), limb.lower(), limb.extremity()}) {
        shake.add(
            (now.position[bone] - 2 * before.position[bone] + recent[(frame - 2) % 3].position[bone]).norm());
      }
    }
  }
  return {slide_cm_per_s(ankle_tracks(motion), motion.contacts, motion.fps),
          1000 * shake.value() * pace * pace, pops * 60 * motion.fps / motion.frames(),
          1000 * distance.value()};
}

}  // namespace posebake
