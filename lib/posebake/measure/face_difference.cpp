#include "posebake/measure/face_difference.hpp"

#include <map>

#include "posebake/face/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {

FaceDifference compare_faces(const Motion& expected, const Motion& actual, bool alike) {
  const int frames = std::min(expected.frames(), actual.frames());
  struct NamedChange {
    std::string name;
    std::vector<float> change;
    unsigned sides = 0;
  };
  std::map<std::string, NamedChange> channels;
  for (const Motion* side : {&expected, &actual}) {
    for (int index = 0; index < side->expression.count(); ++index) {
      const std::string& name = side->expression_names[index];
      NamedChange& channel =
          channels.try_emplace(expression_key(name), NamedChange{name, std::vector<float>(frames)})
              .first->second;
      channel.sides |= side == &expected ? 1U : 2U;
      for (int frame = 0; frame < frames; ++frame)
        channel.change[frame] += (side == &expected ? 1.0F : -1.0F) * side->expression(frame, index);
    }
  }
  FaceDifference worst;
  for (const auto& [key, channel] : channels) {
    for (int frame = 0; (alike || channel.sides == 3) && frame < frames; ++frame) {
      if (const float size = std::abs(channel.change[frame]); !(size <= worst.weight))
        worst = {size, channel.name, frame};
    }
  }
  for (int frame = 0; alike && expected.gaze.size() + actual.gaze.size() > 0 && frame < frames; ++frame) {
    const auto gaze = [&](const Motion& side) {
      return side.gaze.empty() ? Quat::Identity() : side.gaze[frame];
    };
    if (const float angle = degrees(angle_between(gaze(expected), gaze(actual))); !(angle <= worst.gaze_deg))
      std::tie(worst.gaze_deg, worst.gaze_frame) = std::pair(angle, frame);
  }
  return worst;
}

}  // namespace posebake
