#include "posebake/core/point_tracks.hpp"

namespace posebake {

PointTracks::PointTracks(std::vector<Point> points, Channels<Vec3> positions, Channels<float> confidences,
                         double rate)
    : position(std::move(positions)),
      confidence(std::move(confidences)),
      fps(rate),
      points_(std::move(points)) {
  for (int place = 0; place < size_of(points_); ++place) columns_[points_[place]] = place;
}

PointTracks PointTracks::selected(std::vector<Point> points) const {
  std::vector<int> columns;
  columns.reserve(points.size());
  for (const Point point : points) columns.push_back(column(point));
  PointTracks result(std::move(points), position.picked(columns, Vec3::Zero()), confidence.picked(columns, 0),
                     fps);
  result.timeline = timeline;
  return result;
}

}  // namespace posebake
