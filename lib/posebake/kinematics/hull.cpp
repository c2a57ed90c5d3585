#include "posebake/kinematics/hull.hpp"

#include <limits>

namespace posebake {
namespace {

/// Sides that face further up or down than this, as the sine of their slope, make an end.
constexpr float kEndSlope = 0.6F;
/// Near a buried end, depth falls off this many times faster than the distance to that end.
constexpr float kBuriedFalloff = 4;
/// Sides within this share of the hull's smallest half size of the nearest one also steer the way out.
constexpr float kEdgeBlend = 0.15F;
constexpr float kFar = 1e9F;

struct Normals {
  PerHullSide x;
  PerHullSide y;
  PerHullSide z;
};

/// Rings about the Y axis. Limbs and trunk are long in Y, so the rings are densest at the equator.
Normals make_normals() {
  struct Ring {
    float slope_deg;
    int sides;
  };
  constexpr std::array<Ring, 9> kRings{
      {{0, 16}, {20, 12}, {-20, 12}, {45, 8}, {-45, 8}, {70, 4}, {-70, 4}, {90, 2}, {-90, 2}}};
  Normals normals;
  int side = 0;
  for (const Ring ring : kRings) {
    const SineAndCosine slope = sine_and_cosine(radians(ring.slope_deg));
    for (int step = 0; step < ring.sides; ++step, ++side) {
      const SineAndCosine round =
          sine_and_cosine(2 * kPi * static_cast<float>(step) / static_cast<float>(ring.sides));
      normals.x[side] = slope.cosine * round.cosine;
      normals.y[side] = slope.sine;
      normals.z[side] = slope.cosine * round.sine;
    }
  }
  return normals;
}

const Normals& normals() {
  static const Normals table = make_normals();
  return table;
}

/// The sides that face +X, +Y and +Z, and then -X, -Y and -Z.
constexpr std::array<int, 6> kAxisSides{0, 64, 4, 8, 66, 12};

}  // namespace

Vec3 hull_normal(int side) { return {normals().x[side], normals().y[side], normals().z[side]}; }

Hull::Hull(const PerHullSide& reach, bool top_is_buried, bool bottom_is_buried) : reach_(reach) {
  for (int axis = 0; axis < 3; ++axis) {
    centre[axis] = (reach[kAxisSides[axis]] - reach[kAxisSides[axis + 3]]) / 2;
    half_size[axis] = (reach[kAxisSides[axis]] + reach[kAxisSides[axis + 3]]) / 2;
  }
  for (int side = 0; side < kHullSides; ++side) {
    const float slope = normals().y[side];
    open_[side] = (top_is_buried && slope > kEndSlope) || (bottom_is_buried && slope < -kEndSlope) ? 0 : 1;
  }
}

PerHullSide Hull::heights(const Vec3& point) {
  const Normals& all = normals();
  return all.x * point.x() + all.y * point.y() + all.z * point.z();
}

PerHullSide Hull::reach_of(std::span<const Vec3> points) {
  PerHullSide reach = heights(points.front());
  for (const Vec3& point : points) reach = reach.max(heights(point));
  return reach;
}

float Hull::distance(const Vec3& point) const {
  const PerHullSide beyond = heights(point) - reach_;
  // Inside, a buried side counts only close by. Outside, it counts as any other.
  return beyond.max(0.0F).maxCoeff() +
         (beyond.min(0.0F) * (kBuriedFalloff + (1 - kBuriedFalloff) * open_)).maxCoeff();
}

Vec3 Hull::way_out(const Vec3& point) const {
  const PerHullSide beyond = heights(point) - reach_ - kFar * (1 - open_);
  const PerHullSide weight =
      (beyond - beyond.maxCoeff() + (kEdgeBlend * half_size.minCoeff() + 1e-6F)).max(0.0F);
  const Normals& all = normals();
  return unit_or({(weight * all.x).sum(), (weight * all.y).sum(), (weight * all.z).sum()}, Vec3::UnitZ());
}

float Hull::exit_along(const Vec3& point, const Vec3& direction, float margin) const {
  const PerHullSide closing = heights(direction);
  return (closing > 1e-3F).select((reach_ + margin - heights(point)) / closing.max(1e-3F), kFar).minCoeff();
}

}  // namespace posebake
