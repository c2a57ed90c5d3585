// What a key means does not depend on its container, and trackers are read as they really write.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/camera.hpp"
#include "generator/estimators.hpp"
#include "generator/hands.hpp"
#include "support/motions.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

const Motion& tree_dance() {
  static const Motion motion = generator::dance(1);
  return motion;
}

std::string listed_points(std::span<const Vec3> joints, const std::string& pattern = "[{},{},{}]") {
  std::vector<std::string> points;
  for (const Vec3& at : joints) points.push_back(fmt::format(fmt::runtime(pattern), at.x(), at.y(), at.z()));
  return fmt::format("[{}]", fmt::join(points, ","));
}

/// `frame` may use $joints, $points, $index and $seconds.
std::string json_frames(const std::string& frame, const Motion& motion = tree_dance()) {
  const Grid<Vec3> joints = generator::estimated(motion, "coco-17");
  std::vector<std::string> frames;
  for (int row = 0; row < joints.rows(); ++row) {
    std::string text = replaced(frame, "$joints", listed_points(joints.row(row)));
    text = replaced(text, "$points", listed_points(joints.row(row), R"({{"x":{},"y":{},"z":{}}})"));
    frames.push_back(
        replaced(replaced(text, "$index", std::to_string(row)), "$seconds", std::to_string(row / 25)));
  }
  return fmt::format("{}", fmt::join(frames, ","));
}

TEST_CASE("landmarks are found under any key, by their shape") {
  const std::string frame =
      GENERATE(R"({"pose":$points})", R"({"pose_landmarks":{"landmark":$points}})",
               R"({"frame":$index,"何か":$joints})", R"({"result":{"skeleton":$joints}})");
  CAPTURE(frame);
  CHECK(worst_pose_error(read_back('[' + json_frames(frame) + ']'), tree_dance()) < 0.03F);
}

TEST_CASE("landmarks that carry their numbers may leave some out, and one list of them is a frame") {
  const generator::Landmarks seen = generator::filmed(tree_dance());
  std::vector<std::string> frames;
  for (int row = 0; row < seen.world.rows(); ++row) {
    std::vector<std::string> points;
    for (int id = 11; id <= (row == 9 ? 27 : 28); ++id) {
      const Vec3 at = seen.world(row, id);
      points.push_back(
          fmt::format(R"({{"id":{},"x":{},"y":{},"z":{},"visibility":1}})", id, at.x(), at.y(), at.z()));
    }
    frames.push_back(fmt::format(R"({{"landmarks":[{}]}})", fmt::join(points, ",")));
  }
  const Baked result = bake_bytes(fmt::format("[{}]", fmt::join(frames, ",")));
  CHECK(result.source.layout == "mediapipe-33");
  CHECK(worst_pose_error(result.takes.front().motion, tree_dance()) < 0.12F);
  CHECK(read_back(listed_points(seen.world.row(0), R"({{"x":{},"y":{},"z":{}}})")).frames() == 1);
}

TEST_CASE("the same keys give the same motion from JSON and from NumPy, and the rest is named") {
  const Grid<Vec3> joints = generator::estimated(tree_dance(), "coco-17");
  const auto rate = generator::npy({1}, [](const std::vector<int>&) { return 25; });
  const auto boxes = generator::npy({joints.rows(), 4}, [](const std::vector<int>&) { return 1; });
  const Baked arrays = bake_bytes(generator::npz(
      {{"keypoints_3d.npy", generator::npy(joints)}, {"video_fps.npy", rate}, {"bbox.npy", boxes}}, false));
  const Baked text =
      bake_bytes(fmt::format(R"({{"meta":{{"video_fps":25}},"keypoints_3d":[{}],"bbox":[{}]}})",
                             json_frames("$joints"), json_frames("[1,1,1,1]")));
  for (const Baked* result : {&arrays, &text}) {
    CHECK(result->source.fps == 25);
    CHECK_CONTAINS(note_of(*result, "left_out").text, "bbox");
  }
  CHECK(worst_pose_error(arrays.takes.front().motion, text.takes.front().motion) < 1e-4F);
}

TEST_CASE("frames without anybody at the start keep their place") {
  const std::string nobody = R"({"body_list":[]},)";
  const Motion motion =
      read_back('[' + nobody + nobody + json_frames(R"({"body_list":[{"id":0,"keypoint":$joints}]})") + ']');
  CHECK(motion.frames() == tree_dance().frames() + 2);
}

TEST_CASE("a clock of whole seconds gives the rate, whether a second has one frame or many") {
  const Baked slow = bake_bytes(
      '[' + json_frames(R"({"timestamp":[170000000$index],"joints":$joints})", generator::dance(0.3)) + ']');
  CHECK(slow.source.fps == 1);
  const Baked fast = bake_bytes(
      '[' + json_frames(R"({"timestamp":170000000$seconds,"joints":$joints})", generator::dance(3)) + ']');
  CHECK(fast.source.fps == 25);
  CHECK(fast.takes.front().motion.frames() == 90);
}

TEST_CASE("frames of zeros are gaps, and do not pass for the axis of the joints") {
  Grid<Vec3> image = generator::filmed(generator::animate(60, stand_still)).image;
  for (int frame = 20; frame < 40; frame += 2) std::ranges::fill(image.row(frame), Vec3::Zero());
  CHECK(read_back(generator::npy(image)).frames() == 60);
}

TEST_CASE("a column of labels changes nothing, even in a first row without a body") {
  std::string plain = "frame";
  for (int joint = 0; joint < 17; ++joint)
    plain += fmt::format(",landmark_{0}_x,landmark_{0}_y,landmark_{0}_z", joint);
  plain += "\n0" + std::string(51, ',') + '\n';
  const Grid<Vec3> joints = generator::estimated(tree_dance(), "coco-17");
  for (int row = 0; row < joints.rows(); ++row) {
    const std::string numbers = listed_points(joints.row(row), "{},{},{}");
    plain += fmt::format("{},{}\n", row + 1, numbers.substr(1, numbers.size() - 2));
  }
  CHECK(as_bvh(replaced(plain, "\n", ",kick\n")) == as_bvh(plain));
}

TEST_CASE("RTMW3D's cells give the pose, from any side") {
  const float heading = GENERATE(0.0F, 45.0F, 90.0F);
  const Motion truth = generator::animate(30, [&](Poser& pose) {
    pose.turn(Bone::Hips, Vec3::UnitY(), heading).arm(Side::Left, 60, 50 * pose.time, 0, 40);
    pose.arm(Side::Right, 60 - 100 * pose.time, 20, 0, 20);
  });
  Grid<Vec3> joints = generator::estimated(truth, "coco-133");
  for (int frame = 0; frame < joints.rows(); ++frame) {
    const std::span<Vec3> body = joints.row(frame).first(23);
    Eigen::AlignedBox3f box;
    for (const Vec3& joint : body) box.extend(joint);
    const float cells = 384 / (1.25F * box.sizes().y());
    const float hips = midpoint(body[11], body[12]).z();
    for (Vec3& joint : body)
      joint = {-144 - (joint.x() - box.center().x()) * cells, -144 + (joint.z() - hips) * 144 / 2.1745F,
               (joint.y() - box.min().y()) * cells};
  }
  const Baked result = bake_bytes(generator::npy(joints));
  CHECK(worst_pose_error(result.takes.front().motion, truth) < 0.05F);
}

TEST_CASE("SAM 3D Body's 70 keypoints give the body and the fingers") {
  const Motion truth = generator::with_busy_fingers(tree_dance());
  const Grid<Vec3> all =
      generator::beside(generator::estimated(truth, "coco-133"), generator::hand_points(truth));
  std::vector<int> columns{0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22};
  for (const int wrist : {133 + kHandPoints, 133}) {
    for (int point = 0; point < 20; ++point) columns.push_back(wrist + point / 4 * 4 + 4 - point % 4);
    columns.push_back(wrist);
  }
  columns.resize(70, 0);
  const Baked result = bake_bytes(generator::npy(all.picked(columns, Vec3::Zero())));
  CHECK(result.source.layout == "mhr-70");
  CHECK(worst_pose_error(result.takes.front().motion, truth) < 0.03F);
  CHECK(worst_error_deg(result.takes.front().motion, truth, Bone::LeftIndexIntermediate) < 15);
}

}  // namespace
}  // namespace posebake::test
