// The twelve limb joints that every tracker has, by which views are compared.
#pragma once

#include <array>

#include "posebake/core/math.hpp"
#include "posebake/core/point.hpp"

namespace posebake::fuse {

inline constexpr int kJoints = 12;
inline constexpr std::array<Point, kJoints> kJointPoints{
    Point::LeftHip,    Point::LeftKnee,      Point::LeftAnkle,  Point::LeftShoulder,
    Point::LeftElbow,  Point::LeftWrist,     Point::RightHip,   Point::RightKnee,
    Point::RightAnkle, Point::RightShoulder, Point::RightElbow, Point::RightWrist};

/// Two joints that keep their distance.
struct Edge {
  int from;
  int to;
  int length;  ///< Its index among the body's lengths, which left and right share.
  float play;  ///< Metres by which trackers' joints let that length vary.
};

inline constexpr int kEdgeCount = 12;
inline constexpr int kLengthCount = 7;
/// The thighs, shins, upper arms and forearms, the trunk's sides, and the hips' and the shoulders' width. Up
/// to the hips' edge, left and right take turns.
inline constexpr std::array<Edge, kEdgeCount> kEdges{{{0, 1, 0, 0.016F},
                                                      {6, 7, 0, 0.016F},
                                                      {1, 2, 1, 0.016F},
                                                      {7, 8, 1, 0.016F},
                                                      {3, 4, 2, 0.016F},
                                                      {9, 10, 2, 0.016F},
                                                      {4, 5, 3, 0.016F},
                                                      {10, 11, 3, 0.016F},
                                                      {0, 3, 4, 0.032F},
                                                      {6, 9, 4, 0.032F},
                                                      {0, 6, 5, 0.016F},
                                                      {3, 9, 6, 0.024F}}};

inline constexpr int kHipsEdge = 10;

using Joints = std::array<Vec3, kJoints>;
using JointWeights = std::array<float, kJoints>;
/// In metres. One that no view shows is 0.
using Lengths = std::array<float, kLengthCount>;

inline Vec3 along(const Joints& joints, const Edge& edge) { return joints[edge.to] - joints[edge.from]; }
inline float weight_of(const JointWeights& weights, const Edge& edge) {
  return std::min(weights[edge.from], weights[edge.to]);
}
inline Vec3 hips_of(const Joints& joints) { return midpoint(joints.front(), joints[kJoints / 2]); }

/// The rotation that brings vectors b nearest to vectors a, from the sum of a times b transposed (Kabsch
/// 1976).
struct Alignment {
  explicit Alignment(const Mat3& products);

  Quat turn;
  float agreement;  ///< The sum of the dot products after that turn.
};

}  // namespace posebake::fuse
