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

std::vector<float> clearance(const Performer& performer, const Vec3& up) {
  std::vector<float> lowest(performer.frames(), std::numeric_limits<float>::max());
  const std::vector<Support> supports = supports_of(performer);
  parallel_blocks(performer.frames(), [&](Span block) {
    for (const Support& support : supports) {
      each_frame(block,
                 [&, track = performer.points.track(support.point).data(), up, height = support.height](
                     int frame) { lowest[frame] = std::min(lowest[frame], up.dot(track[frame]) - height); });
    }
    each_frame(block, [&](int frame) { lowest[frame] += up.dot(performer.path.origin[frame]); });
  });
  return lowest;
}

}  // namespace posebake
