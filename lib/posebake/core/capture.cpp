#include "posebake/core/capture.hpp"

namespace posebake {
namespace {

/// The grid's `columns` in that order, with `fill` where one is negative.
template <class T>
Grid<T> picked(const Grid<T>& grid, const std::vector<int>& columns, const T& fill) {
  Grid<T> result(grid.rows(), size_of(columns), fill);
  for (int frame = 0; frame < grid.rows(); ++frame) {
    for (int column = 0; column < size_of(columns); ++column) {
      if (columns[column] >= 0) result(frame, column) = grid(frame, columns[column]);
    }
  }
  return result;
}

}  // namespace

Capture::Capture(std::vector<Point> points, Samples samples) : Samples(std::move(samples)) {
  index(std::move(points));
}

void Capture::index(std::vector<Point> points) {
  points_ = std::move(points);
  columns_.fill(-1);
  for (int place = 0; place < size_of(points_); ++place) columns_[points_[place]] = place;
}

std::vector<Span> Capture::shots() const {
  std::vector<Span> spans{{0, frames()}};
  for (const int cut : cuts) {
    spans.back().end = cut;
    spans.push_back({cut, frames()});
  }
  return spans;
}

void Capture::select(std::vector<Point> points) {
  std::vector<int> columns;
  columns.reserve(points.size());
  for (const Point point : points) columns.push_back(column(point));
  position = picked<Vec3>(position, columns, Vec3::Zero());
  confidence = picked(confidence, columns, 0.0F);
  if (!orientation.empty()) orientation = picked(orientation, columns, Quat(0, 0, 0, 0));
  index(std::move(points));
}

}  // namespace posebake
