#include "generator/keypoints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/estimators.hpp"
#include "generator/random.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

/// Each joint by `pattern`, whose arguments are x, y and the score.
std::string each_keypoint(std::span<const Vec3> joints, std::string_view pattern,
                          std::string_view separator = ",") {
  std::vector<std::string> parts;
  for (const Vec3& joint : joints)
    parts.push_back(fmt::format(fmt::runtime(pattern), joint.x(), joint.y(), joint.z()));
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace

Grid<Vec3> keypoints(const Motion& motion, const std::string& layout, const VideoCamera& camera) {
  Grid<Vec3> joints = estimated(motion, layout);
  const Quat to_camera = turn_about(Vec3::UnitX(), kPi + radians(camera.pitch_deg));
  const Eigen::Vector2f centre = Eigen::Vector2i(camera.width, camera.height).cast<float>() / 2;
  const float focal_length = centre.x() / std::tan(radians(camera.fov_deg) / 2);
  Random random(camera.seed);
  for (Vec3& joint : joints.cells()) {
    const Vec3 seen = to_camera * (joint - camera.place);
    joint << centre + focal_length * seen.head<2>() / seen.z(), random.uniform(0.7F, 1);
  }
  return joints;
}

std::string openpose_person(std::span<const Vec3> joints) {
  return fmt::format(R"({{"person_id":[-1],"pose_keypoints_2d":[{}],"pose_keypoints_3d":[]}})",
                     each_keypoint(joints, "{},{},{}"));
}

std::string alphapose_person(std::span<const Vec3> joints, int frame) {
  return fmt::format(R"({{"image_id":"{}.jpg","category_id":1,"keypoints":[{}],"score":2.9,"idx":[0.0]}})",
                     frame, each_keypoint(joints, "{},{},{}"));
}

std::string mmpose_person(std::span<const Vec3> joints) {
  return fmt::format(R"({{"keypoints":[{}],"keypoint_scores":[{}],"bbox":[[0,0,9,9]],"bbox_score":0.9}})",
                     each_keypoint(joints, "[{0},{1}]"), each_keypoint(joints, "{2}"));
}

std::string ultralytics_person(std::span<const Vec3> joints) {
  return fmt::format(R"({{"name":"person","class":0,"confidence":0.9,"box":{{"x1":0,"y1":0,"x2":9,"y2":9}},)"
                     R"("keypoints":{{"x":[{}],"y":[{}],"visible":[{}]}}}})",
                     each_keypoint(joints, "{0}"), each_keypoint(joints, "{1}"),
                     each_keypoint(joints, "{2}"));
}

std::string yolo_person(std::span<const Vec3> joints, const VideoCamera& camera) {
  std::vector<Vec3> shares;
  Eigen::AlignedBox2f box;
  for (const Vec3& joint : joints) {
    shares.emplace_back(joint.cwiseQuotient(Eigen::Vector3i(camera.width, camera.height, 1).cast<float>()));
    box.extend(shares.back().head<2>());
  }
  return fmt::format("0 {} {} {} {} {}", box.center().x(), box.center().y(), box.sizes().x(), box.sizes().y(),
                     each_keypoint(shares, "{} {} {}", " "));
}

}  // namespace posebake::generator
