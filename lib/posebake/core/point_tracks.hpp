// One person's points on an even time grid.
#pragma once

#include <vector>

#include "posebake/core/channels.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/point.hpp"
#include "posebake/core/timeline.hpp"

namespace posebake {

class PointTracks {
 public:
  PointTracks() = default;
  /// There is a channel for each of `points`.
  PointTracks(std::vector<Point> points, Channels<Vec3> positions, Channels<float> confidences, double rate);

  int frames() const { return position.frames(); }
  /// What each column is.
  const std::vector<Point>& list() const { return points_; }
  bool has(Point point) const { return columns_[point] >= 0; }
  int column(Point point) const { return columns_[point]; }

  Vec3& at(int frame, Point point) { return position(frame, column(point)); }
  const Vec3& at(int frame, Point point) const { return position(frame, column(point)); }
  const std::vector<Vec3>& track(Point point) const { return position[column(point)]; }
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
    for (std::vector<Vec3>& track : position) track[frame] += offset;
  }

  /// Replaces every position by `moved(frame, position)`.
  template <class Move>
  void transform(const Move& moved) {
    for (std::vector<Vec3>& track : position) {
      for (int frame = 0; frame < size_of(track); ++frame) track[frame] = moved(frame, track[frame]);
    }
  }

  /// The nearest whole number of frames, at least 1.
  int frames_in(float seconds) const { return std::max(1, nearest_int(seconds * fps)); }

  /// A copy with only `points`. One that these tracks lack is missing in every frame.
  PointTracks selected(std::vector<Point> points) const;

  Channels<Vec3> position;
  Channels<float> confidence;  ///< From 0, which is missing, to 1, which is sure.
  double fps = 30;
  Timeline timeline;

 private:
  std::vector<Point> points_;
  PerPoint<int> columns_ = PerPoint<int>::filled(-1);
};

}  // namespace posebake
