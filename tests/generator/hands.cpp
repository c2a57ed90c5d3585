#include "generator/hands.hpp"

#include "posebake/core/recording.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {

Motion with_busy_fingers(const Motion& motion) {
  Motion result = motion;
  result.held_fingers = held_fingers("flat");
  key_held_fingers(result);
  for (int frame = 0; frame < result.frames(); ++frame) {
    const auto wave = [&](int pace) {
      return (1 - sine_and_cosine(static_cast<float>((1 + 0.3 * pace) * frame / motion.fps)).cosine) / 2;
    };
    for (const Bone bone : std::span(kAllBones).subspan(kBodyBoneCount))
      result.rotation(frame, bone) =
          finger_turn(bone, 0.8F * wave((index_of(bone) - kBodyBoneCount) / kFingerJoints));
    for (const Side side : kSides)
      result.rotation(frame, on(side, Bone::LeftHand)) = turn_about(Vec3::UnitX(), -wave(2));
  }
  return result;
}

Grid<Vec3> hand_points(const Motion& motion) {
  Grid<Vec3> points(2 * kHandPoints);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose pose = world_pose(motion, frame);
    std::vector<Vec3> row;
    for (const Side side : kSides) {
      row.push_back(pose.position[on(side, Bone::LeftHand)]);
      for (int finger = 0; finger < kFingerCount; ++finger) {
        for (int joint = 0; joint < kFingerJoints; ++joint)
          row.push_back(pose.position[finger_bone(side, finger, joint)]);
        row.push_back(pose.end_of(motion.skeleton, finger_bone(side, finger, 2)));
      }
    }
    points.append(row);
  }
  return points;
}

Grid<Vec3> beside(const Grid<Vec3>& first, const Grid<Vec3>& second) {
  Grid<Vec3> both(first.rows(), first.columns() + second.columns(), Vec3::Zero());
  for (int row = 0; row < both.rows(); ++row)
    std::ranges::copy(second.row(row), std::ranges::copy(first.row(row), both.row(row).begin()).out);
  return both;
}

}  // namespace posebake::generator
