// One person's points on an even time grid.
#pragma once

#include <vector>

#include "posebake/core/math.hpp"
#include "posebake/core/point.hpp"
#include "posebake/core/timeline.hpp"

namespace posebake {

class PointTracks {
 public:
  PointTracks() = default;
  /// The grids have a row for each frame, and a column for each of `points`.
  PointTracks(std::vector<Point> points, Grid<Vec3> positions, Grid<float> confidences, double rate);

  int frames() const { return position.rows(); }
  /// What each column is.
  const std::vector<Point>& list() const { return points_; }
  bool has(Point point) const { return columns_[point] >= 0; }
  int column(Point point) const { return columns_[point]; }

  Vec3& at(int frame, Point point) { return position(frame, column(point)); }
  const Vec3& at(int frame, Point point) const { return position(frame, column(point)); }
  void fetch_ahead(int frame, Point point) const { position.fetch_ahead(frame, column(point)); }
  float& confidence_at(int frame, Point point) { return confidence(frame, column(point)); }
  float confidence_at(int frame, Point point) const { return confidence(frame, column(point)); }
  bool is_seen(int frame, Point point) const { return confidence_at(frame, point) > 0; }

  /// Halfway between `point` on the left and on the right.
  Vec3 middle(int frame, Point point) const {
    return midpoint(at(frame, on(Side::Left, point)), at(frame, on(Side::Right, point)));
  }
  /// From `point` on the right to the same on the left.
  Vec3 across(int frame, Point point) const {
    return at(frame, on(Side::Left, point)) - at(frame, on(Side::Right, point));
  }

  /// Moves every point of a frame.
  void shift(int frame, const Vec3& offset) {
    for (Vec3& point : position.row(frame)) point += offset;
  }

  /// The nearest whole number of frames, at least 1.
  int frames_in(float seconds) const { return std::max(1, nearest_int(seconds * fps)); }

  /// A copy with only `points`. One that these tracks lack is missing in every frame.
  PointTracks selected(std::vector<Point> points) const;

  Grid<Vec3> position;
  Grid<float> confidence;  ///< From 0, which is missing, to 1, which is sure.
  double fps = 30;
  Timeline timeline;

 private:
  std::vector<Point> points_;
  PerPoint<int> columns_ = PerPoint<int>::filled(-1);
};

}  // namespace posebake
