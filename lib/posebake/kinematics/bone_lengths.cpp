#include "posebake/kinematics/bone_lengths.hpp"

#include "posebake/core/space.hpp"
#include "posebake/core/statistics.hpp"

namespace posebake {

bool has_been_seen(const PointTracks& points, Point point) {
  for (int frame = 0; points.has(point) && frame < points.frames(); ++frame) {
    if (points.confidence_at(frame, point) > 0) return true;
  }
  return false;
}

float median_distance(const PointTracks& points, Point from, Point to) {
  std::vector<float> seen;
  std::vector<float> bridged;
  for (int frame = 0; frame < points.frames(); frame += sampling_step(points.frames())) {
    const bool both = points.confidence_at(frame, from) > 0 && points.confidence_at(frame, to) > 0;
    (both ? seen : bridged).push_back((points.at(frame, to) - points.at(frame, from)).norm());
  }
  return median(std::move(seen.empty() ? bridged : seen));
}

float likely_unit(float leg) {
  for (const char* name : {"m", "cm", "mm", "in"}) {
    if (const float metres = *unit_named(name); leg * metres > 0.45F && leg * metres < 1.15F) return metres;
  }
  return kTypicalLeg / leg;
}

float bone_length(const PointTracks& points, Point from, Point to) {
  float sum = 0;
  for (const Side side : kSides) sum += median_distance(points, on(side, from), on(side, to));
  return sum / 2;
}

}  // namespace posebake
