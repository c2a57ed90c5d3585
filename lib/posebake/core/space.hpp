// The axes and unit of a file, described as data and converted at the edge.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "posebake/core/math.hpp"

namespace posebake {

enum class Axis : std::uint8_t { PosX, NegX, PosY, NegY, PosZ, NegZ };
enum class Handedness : std::uint8_t { Right, Left };

Vec3 direction_of(Axis axis);
Axis nearest_axis(const Vec3& direction);
std::string name_of(Axis axis);  ///< "+y", "-z".
std::optional<Axis> axis_named(std::string_view name);

std::string name_of(Handedness handedness);  ///< "right", "left".
std::optional<Handedness> handedness_named(std::string_view name);

/// Metres in one "m", "cm", "mm" or "in".
std::optional<float> unit_named(std::string_view name);
/// The name of a unit that unit_named knows, or else its length, as in "0.08 m".
std::string unit_name(float metres);

struct Space {
  Axis up = Axis::PosY;
  Axis facing = Axis::PosZ;  ///< Where a figure at rest, or one who looks at the camera, faces.
  Handedness handedness = Handedness::Right;
  float metres_per_unit = 1;
};

inline constexpr Space kUnitySpace{.handedness = Handedness::Left};

/// Converts between a Space and posebake's own.
class SpaceMap {
 public:
  explicit SpaceMap(const Space& space);

  Vec3 to_ours(const Vec3& point) const { return scale_ * (axes_ * point); }
  Vec3 from_ours(const Vec3& point) const { return axes_.transpose() * point / scale_; }
  Quat to_ours(const Quat& turn) const { return with_axis(turn, axes_ * turn.vec()); }
  Quat from_ours(const Quat& turn) const { return with_axis(turn, axes_.transpose() * turn.vec()); }

 private:
  /// A mirror reverses the sense of a rotation.
  Quat with_axis(const Quat& turn, const Vec3& axis) const {
    return {turn.w(), sense_ * axis.x(), sense_ * axis.y(), sense_ * axis.z()};
  }

  Mat3 axes_;
  float scale_;
  float sense_;
};

}  // namespace posebake
