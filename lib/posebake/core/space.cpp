#include "posebake/core/space.hpp"

#include <fmt/format.h>

#include "posebake/core/grid.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

constexpr std::array<std::pair<std::string_view, float>, 4> kUnits{
    {{"m", 1.0F}, {"cm", 0.01F}, {"mm", 0.001F}, {"in", 0.0254F}}};

}  // namespace

Vec3 direction_of(Axis axis) {
  return Vec3::Unit(index_of(axis) / 2) * (index_of(axis) % 2 == 0 ? 1.0F : -1.0F);
}

Axis nearest_axis(const Vec3& direction) {
  int longest = 0;
  direction.cwiseAbs().maxCoeff(&longest);
  return static_cast<Axis>(2 * longest + (direction[longest] < 0 ? 1 : 0));
}

std::string name_of(Axis axis) { return {"+-"[index_of(axis) % 2], "xyz"[index_of(axis) / 2]}; }

std::optional<Axis> axis_named(std::string_view name) {
  const std::string wanted = fmt::format("{}{}", name.size() == 1 ? "+" : "", lowercase(name));
  for (int index = 0; index <= index_of(Axis::NegZ); ++index) {
    if (name_of(static_cast<Axis>(index)) == wanted) return static_cast<Axis>(index);
  }
  return std::nullopt;
}

std::string name_of(Handedness handedness) { return handedness == Handedness::Right ? "right" : "left"; }

std::optional<Handedness> handedness_named(std::string_view name) {
  if (name != "right" && name != "left") return std::nullopt;
  return name == "right" ? Handedness::Right : Handedness::Left;
}

std::optional<float> unit_named(std::string_view name) {
  for (const auto& [known, metres] : kUnits) {
    if (known == lowercase(name)) return metres;
  }
  return std::nullopt;
}

std::string unit_name(float metres) {
  for (const auto& [name, known] : kUnits) {
    if (known == metres) return std::string(name);
  }
  return fmt::format("{:.3g} m", metres);
}

SpaceMap::SpaceMap(const Space& space)
    : scale_(space.metres_per_unit), sense_(space.handedness == Handedness::Right ? 1.0F : -1.0F) {
  const Vec3 up = direction_of(space.up);
  const Vec3 facing = direction_of(space.facing);
  axes_.row(0) = sense_ * up.cross(facing);
  axes_.row(1) = up;
  axes_.row(2) = facing;
}

}  // namespace posebake
