#include "posebake/interpret/keypoints.hpp"

#include "posebake/core/statistics.hpp"

namespace posebake {
namespace {

/// Scores run from 0 to 1, and the peak of a heat map a little further.
constexpr float kHighestKeypointScore = 1.5F;
/// A body spans at least this many pixels.
constexpr float kFewestBodyPixels = 24;

}  // namespace

bool flatten_if_2d(Dump& dump) {
  float highest = 0;
  std::vector<float> spans;
  for (const Body& body : dump.bodies) {
    if (!body.picture.empty()) return false;
    for (int row = 0; row < body.position.rows(); ++row) {
      Eigen::AlignedBox2f box;
      for (const Vec3& joint : body.position.row(row)) {
        if (!is_present(joint)) continue;
        if (joint.z() < 0 || joint.z() > kHighestKeypointScore) return false;
        highest = std::max(highest, joint.z());
        box.extend(joint.head<2>());
      }
      if (!box.isEmpty()) spans.push_back(box.sizes().maxCoeff());
    }
  }
  if (spans.empty() || (highest > 0 && median(std::move(spans)) < kFewestBodyPixels)) return false;
  flatten_keypoints(dump);
  return true;
}

void flatten_keypoints(Dump& dump) {
  const auto is_above_zero = [](float value) { return value > 0; };
  for (Body& body : dump.bodies) {
    const std::span<Vec3> joints = body.position.cells();
    if (std::ranges::none_of(body.confidence.cells(), is_above_zero)) {
      const bool has_scores =
          std::ranges::any_of(joints, is_above_zero, [](const Vec3& joint) { return joint.z(); });
      body.confidence = Grid<float>(body.position.rows(), body.position.columns(), 1);
      for (std::size_t cell = 0; has_scores && cell < joints.size(); ++cell)
        body.confidence.cells()[cell] = joints[cell].z();
    }
    for (std::size_t cell = 0; cell < joints.size(); ++cell) {
      joints[cell].z() = 0;
      if (body.confidence.cells()[cell] <= 0) joints[cell].setZero();
    }
  }
}

void drop_flat_hands(Dump& dump, const Layout& layout, Notes& notes) {
  bool has_hands = std::ranges::any_of(layout.hands, [&](const LayoutHands& hands) {
    return std::ranges::max(hands.columns) < dump.joint_count;
  });
  for (Body& body : dump.bodies) has_hands |= !std::exchange(body.hands, {}).empty();
  if (has_hands)
    notes.push_back({"read", "flat_hands", "fingers left out, since their keypoints have no depth"});
}

}  // namespace posebake
