#include "posebake/clean/floor.hpp"

#include <fmt/core.h>

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

/// How high a point is when its part of the body rests on the floor, at a body scale of 1.
std::optional<float> resting_height(Point point) {
  switch (on(Side::Left, point)) {
    case Point::LeftAnkle:
      return kAnkleHeight;
    case Point::LeftKnee:
    case Point::LeftShoulder:
      return 0.05F;
    case Point::LeftHip:
      return 0.07F;
    case Point::LeftElbow:
    case Point::LeftWrist:
      return 0.03F;
    case Point::Head:
    case Point::Crown:
      return 0.02F;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::vector<float> clearance(const Capture& capture) {
  const float scale = body_scale(capture);
  std::vector<std::pair<int, float>> supports;
  for (const Point point : capture.points()) {
    if (const auto height = resting_height(point))
      supports.emplace_back(capture.column(point), *height * scale);
  }
  std::vector<float> lowest(capture.frames(), std::numeric_limits<float>::max());
  for (int frame = 0; frame < capture.frames(); ++frame) {
    for (const auto& [column, height] : supports) {
      lowest[frame] = std::min(lowest[frame], capture.position(frame, column).y() - height);
    }
  }
  return lowest;
}

void find_floor(std::span<Capture> people, const FloorOptions& options, Notes& notes) {
  if (!options.enabled) return;
  std::vector<float> heights;
  for (const Capture& capture : people) {
    const std::vector<float> own = clearance(capture);
    heights.insert(heights.end(), own.begin(), own.end());
  }
  const float floor = percentile(std::move(heights), 0.25F);
  for (Capture& capture : people) {
    for (Vec3& point : capture.position.cells()) point.y() -= floor;
    capture.grounded = true;
  }
  notes.push_back({.stage = "floor",
                   .kind = "floor_height",
                   .text = fmt::format("floor found at {} mm", nearest_int(1000 * floor)),
                   .figures = {{"height_mm", 1000 * floor}}});
}

}  // namespace posebake
