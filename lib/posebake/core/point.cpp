#include "posebake/core/point.hpp"

namespace posebake {

std::string name_of(Point point) {
  constexpr std::array<std::string_view, index_of(Point::RightEye)> kNames{
      "Pelvis", "Spine",    "Chest",    "Neck",  "Head",  "Nose", "Crown",   "Eye",
      "Ear",    "Clavicle", "Shoulder", "Elbow", "Wrist", "Hand", "HandTip", "Thumb",
      "Index",  "Pinky",    "Hip",      "Knee",  "Ankle", "Heel", "Toe"};
  std::string name(kNames[index_of(on(Side::Left, point))]);
  if (const auto side = side_of(point)) name.insert(0, side == Side::Left ? "Left" : "Right");
  return name;
}

std::optional<Point> point_named(std::string_view name) {
  for (int index = 0; index < kPointCount; ++index) {
    if (name_of(static_cast<Point>(index)) == name) return static_cast<Point>(index);
  }
  return std::nullopt;
}

}  // namespace posebake
