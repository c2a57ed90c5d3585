// What human poses are like: a mixture of Gaussians over the directions of eleven bones.
#pragma once

#include "posebake/core/point.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {

/// Where each bone of a pose ends: the line of the hips, the trunk, the line of the shoulders, and the upper
/// and lower bone of each of kLimbs.
inline constexpr std::array kPoseBoneEnds{Point::LeftHip,    Point::Neck,      Point::LeftShoulder,
                                          Point::LeftKnee,   Point::LeftAnkle, Point::RightKnee,
                                          Point::RightAnkle, Point::LeftElbow, Point::LeftWrist,
                                          Point::RightElbow, Point::RightWrist};
inline constexpr int kPoseBones = size_of(kPoseBoneEnds);
inline constexpr int kTrunkBones = 3;
inline constexpr int kPoseSize = 3 * kPoseBones;

/// A column for each bone.
using PoseBones = Eigen::Matrix<float, 3, kPoseBones>;
using PoseVector = Eigen::Matrix<float, kPoseSize, 1>;
using PoseMatrix = Eigen::Matrix<float, kPoseSize, kPoseSize>;

/// A pose is its bones at unit length, with Y up and turned about Y so that the body's left is +X. So it
/// holds neither the body's proportions nor where it faces.
struct PosePrior {
  struct Component {
    float weight;
    PoseVector mean;
    PoseMatrix covariance;
  };

  std::vector<Component> components;
};

/// `at(point)` gives a position.
template <class At>
PoseBones bones_of(const At& at) {
  using enum Point;
  PoseBones bones;
  bones << at(LeftHip) - at(RightHip),
      (at(LeftShoulder) + at(RightShoulder) - at(LeftHip) - at(RightHip)) / 2,
      at(LeftShoulder) - at(RightShoulder), at(LeftKnee) - at(LeftHip), at(LeftAnkle) - at(LeftKnee),
      at(RightKnee) - at(RightHip), at(RightAnkle) - at(RightKnee), at(LeftElbow) - at(LeftShoulder),
      at(LeftWrist) - at(LeftElbow), at(RightElbow) - at(RightShoulder), at(RightWrist) - at(RightElbow);
  return bones;
}

/// The rotation from a pose's axes to those in which `bones` and the unit vector `up` are given.
inline Mat3 heading_of(const PoseBones& bones, const Vec3& up) {
  const Vec3 left = unit_or(bones.col(0), Vec3::Zero()) + unit_or(bones.col(2), Vec3::Zero());
  Mat3 axes;
  axes.col(2) = unit_or(left.cross(up), Vec3::UnitZ());
  axes.col(1) = up;
  axes.col(0) = up.cross(axes.col(2));
  return axes;
}

}  // namespace posebake
