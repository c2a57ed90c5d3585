// What a tracker said of one person, and how wrong that may be.
#pragma once

#include <memory>
#include <string>

#include "posebake/core/motion.hpp"
#include "posebake/core/point_tracks.hpp"
#include "posebake/core/recording.hpp"

namespace posebake {

/// The body's way through the room, which is kept apart from its pose.
struct Path {
  /// Where the origin of the points lies in each frame. A tracker that places each joint in the room by
  /// itself leaves it at zero.
  std::vector<Vec3> origin;
  /// How well the body's place is known along each axis, from 0 for not at all to 1 for as well as its pose.
  Vec3 known = Vec3::Ones();
  bool is_levelled = false;  ///< Its producer has taken out the camera's tilt, and chosen the origin.
};

/// Standard deviations in metres, along the axes of sight: across, up, and along the ray to the body.
struct Uncertainty {
  const Mat3& axes(int frame) const { return sight[std::min(frame, size_of(sight) - 1)]; }
  Mat3 covariance(int frame, const Vec3& deviation) const {
    return axes(frame) * deviation.cwiseAbs2().asDiagonal() * axes(frame).transpose();
  }
  /// A point's noise along the points' own axes.
  Vec3 spread(Point point) const {
    return covariance(0, noise[point]).diagonal().unaryExpr([](float value) { return std::sqrt(value); });
  }

  /// The axes of sight in each frame, or once for all frames.
  std::vector<Mat3> sight{Mat3::Identity()};
  PerPoint<Vec3> noise = PerPoint<Vec3>::filled(Vec3::Zero());  ///< What smoothing can take out.
  Vec3 pose = Vec3::Zero();  ///< Of one end of a bone against the other: what only a likelier pose can.
  float slow = 0;            ///< Of a limb bone's length, as far as it is too slow to be noise.
};

/// The stages start from a copy of these, and none changes them.
struct Observations {
  Vec3 in_room(int frame, Point point) const { return points.at(frame, point) + path.origin[frame]; }

  /// The inverse of the covariance of one point in one frame. It is zero where the point was not seen.
  Mat3 precision(int frame, Point point) const {
    constexpr float kExact = 1e-6F;  // Metres. It keeps the precision of an exact point finite.
    return points.confidence_at(frame, point) *
           error.covariance(frame, error.noise[point].cwiseMax(kExact).cwiseInverse());
  }

  std::string person;
  PointTracks points;
  Path path;
  Orientations orientations;
  /// Where the tracker gives rotations, the skeleton that they turn. The points are then its joints.
  std::shared_ptr<const Skeleton> skeleton;
  TrackerModel tracker;
  Uncertainty error;  ///< The least that the tracker's model allows, until the take has been measured.
};

}  // namespace posebake
