#include "posebake/core/capture.hpp"

namespace posebake {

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
  pick(columns);
  index(std::move(points));
}

}  // namespace posebake
