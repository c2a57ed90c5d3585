#include "posebake/formats/joints/posed.hpp"

#include <numeric>

#include "posebake/formats/joints/tracker.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/joints.hpp"

namespace posebake {

Body posed_body(std::string id, const Motion& motion, std::vector<int> frames) {
  const PointTracks joints = joints_of(motion);
  const int rows = motion.frames();
  const int bones = motion.skeleton.bone_count();
  Body body{{{rows, joints.position.count(), Vec3::Zero()},
             {rows, joints.position.count(), 1.0F},
             {{rows, bones, Quat::Identity()}, {rows, bones, 1.0F}}},
            std::move(id),
            std::move(frames)};
  body.skeleton = std::make_shared<const Skeleton>(motion.skeleton);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < joints.position.count(); ++column)
      body.position(row, column) = joints.position(row, column);
    const WorldPose pose = body_pose(motion, row);
    for (const Bone bone : motion.skeleton.bones())
      body.orientations.turn(row, bone) = is_finger(bone) ? motion.rotation(row, bone) : pose.rotation[bone];
  }
  return body;
}

Dump dump_of(const std::vector<MotionFile>& people) {
  const MotionFile& first = people.front();
  std::vector<int> frames(first.motion.frames());
  std::iota(frames.begin(), frames.end(), 0);
  Dump dump;
  dump.times.assign(frames.size(), kNoTime);
  dump.fps = first.motion.fps;
  for (const MotionFile& person : people)
    dump.bodies.push_back(posed_body(person.person, person.motion, frames));
  dump.posed = {built_in_tracker("animation"), first.space};
  return dump;
}

}  // namespace posebake
