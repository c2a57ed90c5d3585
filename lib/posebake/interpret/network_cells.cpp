#include "posebake/interpret/network_cells.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/interpret/lens.hpp"

namespace posebake {
namespace {

constexpr std::size_t kWholeBodyJoints = 133;
/// The cells across the box, and along its depth, whose middle is at the hips.
constexpr float kCellsAcross = 288;
constexpr float kMetresDeep = 4.349F;
/// The share of the box by which the hips may be off its middle.
constexpr float kMostOffCentre = 0.25F;
/// Metres in a cell, for a box of 0.3 to 4 m in height.
constexpr std::array kCellRange{0.3F / 384, 4.0F / 384};

/// Each joint in the camera's axes, with x and y still in cells.
Vec3 in_camera_axes(const Vec3& saved) {
  return {-saved.x(), -saved.z(), -saved.y() * kMetresDeep / kCellsAcross};
}

/// The size of a cell at which the bones are as long in sum as a typical adult's. Nothing without hips.
std::optional<float> cell_metres(std::span<const Vec3> joints, const PerPoint<int>& column) {
  const auto has = [&](Point point) { return is_present(joints[column[point]]); };
  if (!has(Point::LeftHip) || !has(Point::RightHip)) return std::nullopt;
  auto [low, high] = kCellRange;
  for (int round = 0; round < 16; ++round) {
    const float cell = (low + high) / 2;
    float excess = 0;
    for (std::size_t bone = 0; bone < kSizingBones.size(); ++bone) {
      const auto [from, to] = kSizingBones[bone];
      const Vec3 along = in_camera_axes(joints[column[to]] - joints[column[from]]);
      if (has(from) && has(to))
        excess += along.cwiseProduct(Vec3(cell, cell, 1)).norm() - kTypicalSizingBones[bone];
    }
    (excess < 0 ? low : high) = cell;
  }
  return low;
}

}  // namespace

bool are_network_cells(const Body& body, const JointMatch& match) {
  if (match.size() != kWholeBodyJoints) return false;
  const PerPoint<int> column = joints_by_point(match);
  if (std::ranges::any_of(kSizingBones,
                          [&](auto bone) { return std::min(column[bone.first], column[bone.second]) < 0; }))
    return false;
  const BodyView view(body, match);
  const auto off_centre = [&](int axis, float share) {
    return percentile(view.values([&](int frame) {
      return std::abs(view.middle(frame, Point::LeftHip)[axis] / kCellsAcross + 0.5F);
    }),
                      share, 1);
  };
  const float trunk = median(view.values([&](int frame) {
    return (view.middle(frame, Point::LeftShoulder) - view.middle(frame, Point::LeftHip)).norm();
  }));
  // A trunk in millimetres would be longer than the box.
  return off_centre(0, 0.5F) < kMostOffCentre && off_centre(1, 0.9F) < kMostOffCentre &&
         trunk > 0.1F * kCellsAcross && trunk < kCellsAcross;
}

void leave_network_cells(Dump& dump, const JointMatch& match) {
  const PerPoint<int> column = joints_by_point(match);
  for (Body& body : dump.bodies) {
    for (int row = 0; row < body.position.rows(); ++row) {
      const std::optional<float> cell = cell_metres(body.position.row(row), column);
      const Vec3 hips =
          midpoint(body.position(row, column[Point::LeftHip]), body.position(row, column[Point::RightHip]));
      for (Vec3& joint : body.position.row(row))
        joint = cell && is_present(joint)
                    ? Vec3(in_camera_axes(joint - hips).cwiseProduct(Vec3(*cell, *cell, 1)))
                    : Vec3::Zero();
    }
  }
  dump.space = {Axis::NegY, Axis::NegZ, Handedness::Right, 1};
}

}  // namespace posebake
