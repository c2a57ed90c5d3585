#include "posebake/fit/first_guess.hpp"

namespace posebake {

void resample(PointTracks& points, const std::vector<Exposure>& exposures) {
  if (exposures.empty()) return;
  const Grid<Vec3> shown = points.position;
  const int last = size_of(exposures) - 1;
  for (int frame = 0, at = 0; frame < points.frames(); ++frame) {
    while (at + 1 < last && exposures[at + 1].time <= frame) ++at;
    // The cubic through the four nearest exposures, by Lagrange's formula.
    const Span near{std::max(0, at - 1), std::min(last, at + 2) + 1};
    const double time = std::clamp<double>(frame, exposures.front().time,
                                           std::max(exposures.front().time, exposures.back().time));
    std::ranges::fill(points.position.row(frame), Vec3::Zero());
    for (int one = near.begin; one < near.end; ++one) {
      double weight = 1;
      for (int other = near.begin; other < near.end; ++other)
        weight *=
            other == one ? 1 : (time - exposures[other].time) / (exposures[one].time - exposures[other].time);
      for (int column = 0; column < shown.columns(); ++column)
        points.position(frame, column) += static_cast<float>(weight) * shown(exposures[one].frame, column);
    }
  }
}

void relabel(Performer& performer, const std::vector<Exchange>& exchanges, const GapOptions& options) {
  PointTracks& points = performer.points;
  for (const Exchange& exchange : exchanges) {
    // A depth camera that turns a body front to back also makes up a face and toes on the wrong side.
    const bool is_turned = exchange.is_whole_body && performer.calibration.traits.depth_camera;
    for (const Span span : exchange.frames) {
      for (int frame = span.begin; frame < span.end; ++frame) {
        for (const Point left : exchange.left_points) {
          const Point right = on(Side::Right, left);
          if (!points.has(right)) continue;
          std::swap(points.at(frame, left), points.at(frame, right));
          std::swap(points.confidence_at(frame, left), points.confidence_at(frame, right));
        }
        for (const Point point : points.list()) {
          constexpr std::array kFront{Point::Nose, Point::LeftEye, Point::LeftEar, Point::LeftToe,
                                      Point::LeftHeel};
          if (is_turned && std::ranges::count(kFront, on(Side::Left, point)) > 0)
            points.confidence_at(frame, point) = 0;
        }
        if (!performer.orientations.empty())
          std::ranges::fill(performer.orientations.weight.row(frame), 0.0F);
      }
    }
  }
  if (!exchanges.empty()) bridge_gaps(points, options);
}

void discard(PointTracks& points, const std::vector<Outlier>& outliers, const GapOptions& options) {
  for (const auto& [point, frames] : outliers) {
    for (int frame = frames.begin; frame < frames.end; ++frame) points.confidence_at(frame, point) = 0;
  }
  if (!outliers.empty()) bridge_gaps(points, options);
}

void turn(Performer& performer, const Quat& rotation, const Vec3& pivot) {
  const Mat3 matrix = rotation.toRotationMatrix();
  for (Vec3& point : performer.points.position.cells()) point = pivot + matrix * (point - pivot);
  for (Vec3& noise : performer.calibration.noise)
    noise = (matrix.cwiseAbs2() * noise.cwiseAbs2()).unaryExpr([](float variance) {
      return std::sqrt(variance);
    });
  for (int frame = 0; frame < performer.orientations.turn.rows(); ++frame) {
    for (Quat& orientation : performer.orientations.turn.row(frame).first(kBodyBoneCount))
      orientation = rotation * orientation;
  }
}

}  // namespace posebake
