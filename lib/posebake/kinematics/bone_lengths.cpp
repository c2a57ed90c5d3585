#include "posebake/kinematics/bone_lengths.hpp"

#include "posebake/core/statistics.hpp"

namespace posebake {

bool has_been_seen(const Capture& capture, Point point) {
  for (int frame = 0; capture.has(point) && frame < capture.frames(); ++frame) {
    if (capture.trust(frame, point) > 0) return true;
  }
  return false;
}

float median_distance(const Capture& capture, Point from, Point to) {
  std::vector<float> seen;
  std::vector<float> bridged;
  for (int frame = 0; frame < capture.frames(); frame += sampling_step(capture.frames())) {
    const bool both = capture.trust(frame, from) > 0 && capture.trust(frame, to) > 0;
    (both ? seen : bridged).push_back((capture.at(frame, to) - capture.at(frame, from)).norm());
  }
  return median(std::move(seen.empty() ? bridged : seen));
}

float likely_unit(float leg) {
  for (const char* name : {"m", "cm", "mm", "in"}) {
    if (const float metres = *unit_named(name); leg * metres > 0.45F && leg * metres < 1.15F) return metres;
  }
  return kTypicalLeg / leg;
}

float bone_length(const Capture& capture, Point from, Point to) {
  float sum = 0;
  for (const Side side : kSides) sum += median_distance(capture, on(side, from), on(side, to));
  return sum / 2;
}

}  // namespace posebake
