#include "generator/tracker.hpp"

#include <fmt/format.h>

#include "generator/random.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/point_tree.hpp"

namespace posebake::generator {
namespace {

/// The bone that carries a point of the left or the middle, and where on it the point lies.
std::pair<Bone, Vec3> mount(Point point) {
  using enum Point;
  const Vec3 joint = Vec3::Zero();
  // clang-format off
  switch (point) {
    case Pelvis: return {Bone::Hips, joint};
    case Spine: return {Bone::Chest, joint};
    case Chest: return {Bone::UpperChest, joint};
    case Neck: return {Bone::Neck, joint};
    case Head: return {Bone::Head, joint};
    case Nose: return {Bone::Head, {0, 0.02F, 0.10F}};
    case Crown: return {Bone::Head, {0, 0.15F, 0.01F}};
    case LeftEye: return {Bone::Head, {0.03F, 0.055F, 0.08F}};
    case LeftEar: return {Bone::Head, {0.075F, 0.04F, 0}};
    case LeftClavicle: return {Bone::LeftShoulder, joint};
    case LeftShoulder: return {Bone::LeftUpperArm, joint};
    case LeftElbow: return {Bone::LeftLowerArm, joint};
    case LeftWrist: return {Bone::LeftHand, joint};
    case LeftHand: return {Bone::LeftHand, {0.08F, 0, 0}};
    case LeftHandTip: return {Bone::LeftHand, {0.17F, 0, 0}};
    case LeftThumb: return {Bone::LeftHand, {0.08F, 0, 0.08F}};
    case LeftIndex: return {Bone::LeftHand, {0.09F, 0, 0.03F}};
    case LeftPinky: return {Bone::LeftHand, {0.09F, 0, -0.03F}};
    case LeftHip: return {Bone::LeftUpperLeg, joint};
    case LeftKnee: return {Bone::LeftLowerLeg, joint};
    case LeftAnkle: return {Bone::LeftFoot, joint};
    case LeftHeel: return {Bone::LeftFoot, {0, -0.06F, -0.045F}};
    default: return {Bone::LeftFoot, {0, -0.06F, 0.15F}};
  }
  // clang-format on
}

/// Trackers are least sure of the ends of limbs.
float looseness(Point point) {
  const Point left = on(Side::Left, point);
  return left == Point::LeftWrist                              ? 1.8F
         : left == Point::LeftElbow                            ? 1.3F
         : left == Point::LeftKnee || left == Point::LeftAnkle ? 1
                                                               : 0.7F;
}

/// Noise of `size` along each axis that changes over about `seconds`.
void add_drift(PointTracks& tracks, const Vec3& size, float seconds, Random& random) {
  for (const Point point : tracks.list()) {
    std::vector<Vec3> noise(tracks.frames() + 200);  // With margins, in which the blur settles.
    for (Vec3& value : noise) value = random.vector();
    blur(noise, seconds * static_cast<float>(tracks.fps));
    double power = 0;
    for (int frame = 0; frame < tracks.frames(); ++frame) power += noise[frame + 100].squaredNorm() / 3;
    const float gain = looseness(point) / static_cast<float>(std::sqrt(power / tracks.frames()));
    for (int frame = 0; frame < tracks.frames(); ++frame) {
      tracks.at(frame, point) += gain * noise[frame + 100].cwiseProduct(size);
    }
  }
}

/// One short span in each `seconds` of the take.
std::vector<Span> bursts(const PointTracks& tracks, float seconds, int longest, Random& random) {
  const int period = tracks.frames_in(seconds);
  std::vector<Span> spans;
  for (int start = 0; start + period <= tracks.frames(); start += period) {
    const int begin = start + 5 + random.below(period - longest - 10);
    spans.push_back({begin, begin + 1 + random.below(longest)});
  }
  return spans;
}

void add_jumps(PointTracks& tracks, Random& random) {
  for (const Point point : {Point::LeftWrist, Point::RightWrist, Point::LeftAnkle, Point::RightAnkle}) {
    for (const Span span : bursts(tracks, 6, 3, random)) {
      const Vec3 direction = random.direction();
      const Vec3 jump = direction * random.uniform(0.25F, 0.8F);
      for (int frame = span.begin; frame < span.end; ++frame) tracks.at(frame, point) += jump;
    }
  }
}

}  // namespace

const std::vector<Point>& pos_txt_points() {
  using enum Point;
  static const std::vector points{Pelvis,    RightHip,  RightKnee,     RightAnkle, LeftHip,   LeftKnee,
                                  LeftAnkle, Spine,     Neck,          Nose,       Crown,     LeftShoulder,
                                  LeftElbow, LeftWrist, RightShoulder, RightElbow, RightWrist};
  return points;
}

PointTracks track(const Motion& motion, const std::vector<Point>& points) {
  PointTracks tracks(points, {motion.frames(), size_of(points), Vec3::Zero()},
                     {motion.frames(), size_of(points), 1.0F}, motion.fps);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose pose = world_pose(motion, frame);
    for (const Point point : points) {
      const Side side = side_of(point).value_or(Side::Left);
      const auto [left_bone, place] = mount(on(Side::Left, point));
      const Bone bone = on(side, left_bone);
      tracks.at(frame, point) =
          pose.position[bone] + pose.rotation[bone] * place.cwiseProduct(Vec3(outwards(side), 1, 1));
    }
  }
  return tracks;
}

void add_shake(PointTracks& tracks, float metres, unsigned seed) {
  Random random(seed);
  for_each_value(tracks.position, [&](Vec3& point) { point += metres * random.vector(); });
}

void add_sensor_faults(PointTracks& tracks, unsigned seed) {
  Random random(seed);
  add_drift(tracks, Vec3::Constant(0.008F), 0, random);
  add_jumps(tracks, random);
}

void add_video_faults(PointTracks& tracks, unsigned seed) {
  Random random(seed);
  const Vec3 axes(1, 1, 2.5F);
  add_drift(tracks, 0.003F * axes, 0, random);
  add_drift(tracks, 0.008F * axes, 0.05F, random);
  add_jumps(tracks, random);
  for (const Span span : bursts(tracks, 4, 6, random)) {
    exchange_sides(tracks, span, random.below(2) == 0 ? Point::LeftElbow : Point::LeftKnee);
  }
  centre(tracks, Vec3::UnitZ());
}

void add_slow_error(PointTracks& tracks, const Vec3& size, unsigned seed) {
  constexpr int kMargin = 200;  // In which the blur settles.
  Random random(seed);
  for (const Link link : point_tree(tracks)) {
    std::vector<Vec3> noise(tracks.frames() + 2 * kMargin);
    for (Vec3& value : noise) value = random.vector();
    for (int pass = 0; pass < 2; ++pass) blur(noise, 0.15F * static_cast<float>(tracks.fps));
    float power = 0;
    for (const Vec3& value : std::span(noise).subspan(kMargin, tracks.frames()))
      power += value.squaredNorm() / static_cast<float>(3 * tracks.frames());
    // The trunk's many short links share the error of one bone.
    const Point left = on(Side::Left, link.child);
    const float share = left == Point::LeftElbow || left == Point::LeftWrist || left == Point::LeftKnee ||
                                left == Point::LeftAnkle
                            ? 1
                            : 0.4F;
    for (const Point point : branches(tracks, {link.child})) {
      for (int frame = 0; frame < tracks.frames(); ++frame)
        tracks.at(frame, point) += share / std::sqrt(power) * noise[kMargin + frame].cwiseProduct(size);
    }
  }
}

void add_estimator_faults(PointTracks& tracks, unsigned seed) {
  add_slow_error(tracks, {0.015F, 0.015F, 0.05F}, seed);
  add_shake(tracks, 0.002F, seed);
  centre(tracks, Vec3::UnitZ());
}

void exchange_sides(PointTracks& tracks, Span frames, Point top) {
  for (const Point point : branches(tracks, {top})) {
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      std::swap(tracks.at(frame, point), tracks.at(frame, on(Side::Right, point)));
    }
  }
}

void centre(PointTracks& tracks, const Vec3& axes) {
  for (int frame = 0; frame < tracks.frames(); ++frame) {
    const Vec3 pelvis =
        tracks.has(Point::Pelvis) ? tracks.at(frame, Point::Pelvis) : tracks.middle(frame, Point::LeftHip);
    tracks.shift(frame, -pelvis.cwiseProduct(axes));
  }
}

std::string pos_txt(const PointTracks& tracks, int decimals) {
  constexpr std::array kLabels{0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 15, 17, 18, 19, 25, 26, 27};
  std::string text;
  for (int frame = 0; frame < tracks.frames(); ++frame) {
    for (int entry = 0; entry < size_of(kLabels); ++entry) {
      const Point point = pos_txt_points()[entry];
      const Eigen::Vector3d mm = 1000 * tracks.at(frame, point).cast<double>();
      text += tracks.confidence_at(frame, point) > 0
                  ? fmt::format("{0} {1:.{4}f} {2:.{4}f} {3:.{4}f}, ", kLabels[entry], mm.x(), 0 - mm.z(),
                                mm.y(), decimals)
                  : fmt::format("{} nan nan nan, ", kLabels[entry]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace posebake::generator
