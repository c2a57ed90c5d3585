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

Point root_point(const PointTracks& points) {
  return points.has(Point::Pelvis) ? Point::Pelvis : Point::LeftHip;
}

std::vector<Link> point_tree(const PointTracks& points) {
  const Point root = root_point(points);
  std::vector<Link> links;
  for (int index = 0; index < kPointCount; ++index) {
    const auto child = static_cast<Point>(index);
    if (child == root || !points.has(child)) continue;
    Point parent = parent_of(child);
    while (parent != Point::Pelvis && !points.has(parent)) parent = parent_of(parent);
    links.push_back({parent == Point::Pelvis ? root : parent, child});
  }
  return links;
}

std::vector<Point> branches(const PointTracks& points, const std::vector<Point>& tops) {
  std::vector<Point> found;
  for (const Point point : points.list()) {
    Point above = point;
    while (std::ranges::count(tops, above) == 0 && above != Point::Pelvis) above = parent_of(above);
    if (std::ranges::count(tops, above) > 0) found.push_back(point);
  }
  return found;
}

Quat trunk_frame(const PointTracks& points, int frame) {
  return frame_from_up(points.middle(frame, Point::LeftShoulder) - points.middle(frame, Point::LeftHip),
                       points.across(frame, Point::LeftShoulder) + points.across(frame, Point::LeftHip));
}

}  // namespace posebake
