#include "posebake/interpret/traits.hpp"

#include "posebake/core/statistics.hpp"

namespace posebake {

void find_traits(Recording& recording) {
  // These are 3d-pose-baseline's conventions, whatever file they came in.
  recording.traits.levelled = recording.layout == "h36m-17" && recording.space.up == Axis::PosZ &&
                              recording.space.metres_per_unit == 0.001F;

  // The root is the pelvis, or else midway between the hips, which is centred less exactly.
  const bool has_pelvis = recording.column_of(Point::Pelvis) >= 0;
  const int left = recording.column_of(has_pelvis ? Point::Pelvis : Point::LeftHip);
  const int right = recording.column_of(has_pelvis ? Point::Pelvis : Point::RightHip);
  const float tolerance = has_pelvis ? 0.002F : 0.015F;
  if (left < 0 || right < 0) return;

  std::array<std::vector<float>, 3> root;
  std::vector<float> lowest;
  for (const Body& body : recording.bodies) {
    for (int row = 0; row < body.position.rows(); row += sampling_step(body.position.rows())) {
      if (body.confidence(row, left) == 0 || body.confidence(row, right) == 0) continue;
      const Vec3 middle = midpoint(body.position(row, left), body.position(row, right));
      for (int axis = 0; axis < 3; ++axis) root[axis].push_back(std::abs(middle[axis]));
      float bottom = middle.y();
      for (const Vec3& point : body.position.row(row)) bottom = std::min(bottom, point.y());
      lowest.push_back(std::abs(bottom));
    }
  }
  const auto stays_zero = [](std::vector<float>& sizes, float within) {
    return percentile(std::move(sizes), 0.98F, 1) <= within;
  };
  if (!stays_zero(root[2], tolerance)) return;
  recording.traits.travel = stays_zero(root[0], tolerance) ? Travel::None : Travel::NoDepth;
  const bool on_lowest = recording.traits.travel == Travel::None && stays_zero(lowest, 1e-6F);
  recording.traits.knows_height = !on_lowest && !stays_zero(root[1], tolerance);
}

}  // namespace posebake
