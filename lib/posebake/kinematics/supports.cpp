#include "posebake/kinematics/supports.hpp"

#include "posebake/core/parallel.hpp"

namespace posebake {

std::vector<Support> all_supports(float scale, float ankle_height) {
  using enum Point;
  std::vector<Support> supports;
  for (const Support left : {Support{LeftAnkle, Bone::LeftFoot, ankle_height},
                             {LeftKnee, Bone::LeftLowerLeg, 0.05F * scale},
                             {LeftHip, Bone::LeftUpperLeg, 0.07F * scale},
                             {LeftWrist, Bone::LeftHand, 0.03F * scale},
                             {LeftElbow, Bone::LeftLowerArm, 0.03F * scale},
                             {LeftShoulder, Bone::LeftUpperArm, 0.05F * scale}}) {
    for (const Side side : kSides)
      supports.push_back({on(side, left.point), on(side, left.part), left.height});
  }
  for (const Point point : {Head, Crown}) supports.push_back({point, Bone::Head, 0.02F * scale});
  return supports;
}

std::vector<Support> supports_of(const Performer& performer) {
  std::vector<Support> supports =
      all_supports(performer.calibration.scale, performer.calibration.ankle_height);
  std::erase_if(supports, [&](const Support& support) { return !performer.points.has(support.point); });
  return supports;
}

std::vector<float> clearance(const Performer& performer) {
  const std::vector<Support> supports = supports_of(performer);
  std::vector<float> lowest(performer.frames(), std::numeric_limits<float>::max());
  parallel_frames(performer.frames(), [&](int frame) {
    for (const Support& support : supports)
      lowest[frame] = std::min(lowest[frame], performer.points.at(frame, support.point).y() - support.height);
  });
  return lowest;
}

}  // namespace posebake
