#include "generator/camera.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/estimators.hpp"
#include "generator/tracker.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

constexpr int kLeftHip = 23;
constexpr int kRightHip = 24;

/// Each limb joint's landmark, with the last of those that hang from it. Left and right alternate.
struct Chain {
  Point point;
  int first;
  int last;
};
constexpr std::array<Chain, 5> kChains{{{Point::LeftShoulder, 11, 11},
                                        {Point::LeftElbow, 13, 13},
                                        {Point::LeftWrist, 15, 21},
                                        {Point::LeftKnee, 25, 25},
                                        {Point::LeftAnkle, 27, 31}}};

/// For each landmark, in metres.
Grid<float> depth_errors(const Motion& motion, const VideoCamera& camera, int landmarks) {
  Grid<float> errors(motion.frames(), landmarks, 0);
  const PointTracks exact = track(motion);
  PointTracks wrong = exact;
  add_slow_error(wrong, {0, 0, camera.depth_error}, camera.seed);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (const Side side : kSides) {
      for (const auto& [left, first, last] : kChains) {
        for (int landmark = first; landmark <= last; landmark += 2)
          errors(frame, landmark + index_of(side)) =
              (wrong.at(frame, on(side, left)) - exact.at(frame, on(side, left))).z();
      }
    }
  }
  return errors;
}

}  // namespace

Landmarks filmed(const Motion& motion, const VideoCamera& camera) {
  const Grid<Vec3> joints = estimated(motion, "mediapipe-33");
  const Grid<float> errors = depth_errors(motion, camera, joints.columns());
  Landmarks result{joints, joints, {joints.rows(), joints.columns(), 1.0F}};
  const float focal_length = 0.5F / std::tan(radians(camera.fov_deg) / 2);  // In widths.
  const float aspect = static_cast<float>(camera.width) / static_cast<float>(camera.height);
  for (int frame = 0; frame < joints.rows(); ++frame) {
    const auto time = static_cast<float>(frame / motion.fps);
    const Quat to_camera = turn_about(Vec3::UnitX(), kPi + radians(camera.pitch_deg)) *
                           turn_about(Vec3::UnitY(), radians(camera.pan_deg_per_s) * time);
    const Vec3 hips =
        to_camera * (midpoint(joints(frame, kLeftHip), joints(frame, kRightHip)) - camera.place);
    const Quat to_ray = shortest_turn(hips.normalized(), Vec3::UnitZ());
    for (int joint = 0; joint < joints.columns(); ++joint) {
      const Vec3 point = to_camera * (joints(frame, joint) - camera.place);
      const Vec3 world = result.world(frame, joint) =
          to_ray * (point - hips) + Vec3(0, 0, errors(frame, joint));
      result.image(frame, joint) = {0.5F + focal_length * point.x() / point.z(),
                                    0.5F + aspect * focal_length * point.y() / point.z(),
                                    camera.depth_overstated * focal_length * world.z() / hips.z()};
    }
  }
  return result;
}

std::string mediapipe_json(const Landmarks& landmarks, const std::string& header) {
  return mediapipe_json(std::vector{landmarks}, header);
}

std::string mediapipe_json(const std::vector<Landmarks>& people, const std::string& header) {
  std::vector<std::string> frames;
  for (int frame = 0; frame < people.front().visibility.rows(); ++frame) {
    std::vector<std::string> lists;
    for (const auto& [key, grid] :
         {std::pair{"pose_landmarks", &Landmarks::image}, {"pose_world_landmarks", &Landmarks::world}}) {
      if ((people.front().*grid).empty()) continue;
      std::vector<std::string> bodies;
      for (const Landmarks& person : people) {
        std::vector<std::string> points;
        for (int joint = 0; joint < person.visibility.columns(); ++joint) {
          const Vec3& point = (person.*grid)(frame, joint);
          points.push_back(fmt::format(R"({{"x":{:.5f},"y":{:.5f},"z":{:.5f},"visibility":{}}})", point.x(),
                                       point.y(), point.z(), person.visibility(frame, joint)));
        }
        bodies.push_back(fmt::format("[{}]", fmt::join(points, ",")));
      }
      lists.push_back(fmt::format(R"("{}":[{}])", key, fmt::join(bodies, ",")));
    }
    frames.push_back(fmt::format("{{{}}}", fmt::join(lists, ",")));
  }
  return fmt::format("{{{}\"frames\":[\n{}\n]}}\n", header, fmt::join(frames, ",\n"));
}

}  // namespace posebake::generator
