#include "posebake/kinematics/joints.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {

std::vector<Point> skeleton_points() {
  using enum Point;
  return {Neck,         LeftHip,   LeftKnee,  LeftAnkle,     RightHip,   RightKnee, RightAnkle,
          LeftShoulder, LeftElbow, LeftWrist, RightShoulder, RightElbow, RightWrist};
}

PointTracks joints_of(const Motion& motion) {
  const std::vector<Point> points = skeleton_points();
  PointTracks joints(points, {motion.frames(), size_of(points), Vec3::Zero()},
                     {motion.frames(), size_of(points), 1.0F}, motion.fps);
  joints.timeline = motion.timeline;
  parallel_frames(motion.frames(), [&](int frame) {
    const WorldPose pose = body_pose(motion, frame);
    joints.at(frame, Point::Neck) = pose.position[Bone::Neck];
    for (const Limb& limb : kLimbs) {
      joints.at(frame, limb.root()) = pose.position[limb.upper()];
      joints.at(frame, limb.joint()) = pose.position[limb.lower()];
      joints.at(frame, limb.end()) = pose.position[limb.extremity()];
    }
  });
  return joints;
}

}  // namespace posebake
