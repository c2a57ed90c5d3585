#include "posebake/kinematics/point_tree.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// In the whole vocabulary. Pelvis is its own parent.
Point parent_of(Point point) {
  const Side side = side_of(point).value_or(Side::Left);
  switch (on(Side::Left, point)) {
    case Point::Pelvis:
    case Point::LeftHip:
      return Point::Pelvis;
    case Point::Crown:
    case Point::LeftEye:
    case Point::LeftEar:
      return Point::Head;
    case Point::LeftClavicle:
      return Point::Neck;
    case Point::LeftThumb:
    case Point::LeftIndex:
    case Point::LeftPinky:
      return on(side, Point::LeftWrist);
    case Point::LeftToe:
      return on(side, Point::LeftAnkle);
    default:
      return static_cast<Point>(index_of(point) - 1);
  }
}

}  // namespace

Point root_point(const Capture& capture) {
  return capture.has(Point::Pelvis) ? Point::Pelvis : Point::LeftHip;
}

std::vector<Link> point_tree(const Capture& capture) {
  const Point root = root_point(capture);
  std::vector<Link> links;
  for (int index = 0; index < kPointCount; ++index) {
    const auto child = static_cast<Point>(index);
    if (child == root || !capture.has(child)) continue;
    Point parent = parent_of(child);
    while (parent != Point::Pelvis && !capture.has(parent)) parent = parent_of(parent);
    links.push_back({parent == Point::Pelvis ? root : parent, child});
  }
  return links;
}

std::vector<Point> branch(const Capture& capture, Point top) {
  std::vector<Point> points;
  for (const Point point : capture.points()) {
    Point above = point;
    while (above != top && above != Point::Pelvis) above = parent_of(above);
    if (above == top) points.push_back(point);
  }
  return points;
}

Quat trunk_frame(const Capture& capture, int frame) {
  return frame_from_up(capture.middle(frame, Point::LeftShoulder) - capture.middle(frame, Point::LeftHip),
                       capture.across(frame, Point::LeftShoulder) + capture.across(frame, Point::LeftHip));
}

}  // namespace posebake
