// A convex volume whose sides face in fixed directions, which is quick to fit and to test.
#pragma once

#include <span>

#include "posebake/core/math.hpp"

namespace posebake {

inline constexpr int kHullSides = 68;
using PerHullSide = Eigen::Array<float, kHullSides, 1>;

/// The unit direction in which a side faces.
Vec3 hull_normal(int side);

/// In metres and in its own axes.
class Hull {
 public:
  /// `reach` is how far each side lies from the origin. An end that is buried in the next part of the body
  /// is no way out.
  Hull(const PerHullSide& reach, bool top_is_buried, bool bottom_is_buried);

  /// The smallest such hull around `points`, of which there is at least one.
  static PerHullSide reach_of(std::span<const Vec3> points);
  /// How far `point` lies along the normal of each side.
  static PerHullSide heights(const Vec3& point);

  /// No more than distance(), and much cheaper.
  float box_distance(const Vec3& point) const { return ((point - centre).cwiseAbs() - half_size).maxCoeff(); }
  /// From the surface: negative inside, and outside no more than the true distance.
  float distance(const Vec3& point) const;
  /// The direction in which `point` leaves soonest, blended across edges.
  Vec3 way_out(const Vec3& point) const;
  /// How far `point` must go along the unit `direction` to be `margin` outside.
  float exit_along(const Vec3& point, const Vec3& direction, float margin) const;

  Vec3 centre;  ///< Of its bounding box.
  Vec3 half_size;

 private:
  PerHullSide reach_;
  PerHullSide open_;  ///< 1 for a side that is a way out, and 0 for a buried one.
};

}  // namespace posebake
