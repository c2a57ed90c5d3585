#include "posebake/preview/show.hpp"

namespace posebake {

std::vector<const Motion*> motions_of(const Figure& figure) {
  if (figure.expected) return {&figure.motion, &*figure.expected};
  return {&figure.motion};
}

Vec3 Show::centre(int frame) const {
  // A camera that took every sway of the hips would make planted feet seem to slide.
  constexpr double kReachSeconds = 0.3;
  const int reach = nearest_int(kReachSeconds * fps());
  Vec3 sum = Vec3::Zero();
  float count = 0;
  for (const Figure& figure : figures) {
    const int end = std::min(figure.seen.end, frame + reach + 1);
    for (const Motion* motion : motions_of(figure)) {
      for (int at = std::max(figure.seen.begin, frame - reach); at < end; ++at) {
        sum += motion->hips[std::min(at, motion->frames() - 1)];
        ++count;
      }
    }
  }
  const Vec3 mean = count > 0 ? Vec3(sum / count) : figures.front().motion.hips[frame];
  return {mean.x(), 0, mean.z()};
}

Colour person_colour(std::size_t index, std::size_t count) {
  constexpr Colour kWood{214, 196, 168};
  // None is the blue, the orange or the green that mark sides and contacts.
  constexpr std::array<Colour, 6> kPeople{
      {{204, 121, 167}, {86, 180, 233}, {222, 200, 70}, {150, 130, 220}, {160, 110, 80}, {140, 150, 160}}};
  return count == 1 ? kWood : kPeople[index % kPeople.size()];
}

bool has_tip(const Skeleton& skeleton, Bone bone) {
  const bool ends_in_fingers = skeleton.has_fingers && on(Side::Left, bone) == Bone::LeftHand;
  return !next_of(bone) && !ends_in_fingers;
}

}  // namespace posebake
