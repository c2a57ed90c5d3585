#include "generator/camera.hpp"
#include "generator/estimators.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::filmed;
using generator::Landmarks;
using generator::mediapipe_json;
using generator::npy;
using generator::VideoCamera;

constexpr const char* kFullHd = R"("width":1920,"height":1080,)";

const Motion& room_walk() {
  static const Motion motion = generator::walk({{-1, 0, -1.2F}, {1, 0, -1.2F}, {1, 0, 1}, {-1, 0, 1}});
  return motion;
}

Landmarks image_only(Landmarks landmarks) {
  landmarks.world = {};
  return landmarks;
}

float ground_path_error(const Baked& result, const Motion& truth) {
  const Motion& motion = result.takes.front().motion;
  return worst(motion, [&](int frame) {
    return ground_length(motion.hips[frame] - motion.hips[0] - truth.hips[frame] + truth.hips[0]);
  });
}

double figure(const Baked& result, std::size_t index) {
  return note_of(result, "image_space").figures.at(index).second;
}

TEST_CASE("image landmarks give the pose and the path, alone or beside world landmarks") {
  const Landmarks both = filmed(room_walk());
  const bool alone = GENERATE(false, true);
  CAPTURE(alone);
  const Baked result = bake_bytes(mediapipe_json(alone ? image_only(both) : both, kFullHd),
                                  settings_with({"input.fov_deg=64"}));
  CHECK(note_of(result, "image_space").text.find("--input-size") == std::string::npos);
  CHECK(worst_pose_error(result.takes.front().motion, room_walk()) < 0.07F);
  CHECK(ground_path_error(result, room_walk()) < 0.15F);
  CHECK(note_of(result, "moving_camera").count == 0);
}

TEST_CASE("the picture's shape is estimated where nothing gives it, and the note says so") {
  const bool portrait = GENERATE(false, true);
  const VideoCamera camera =
      portrait ? VideoCamera{.fov_deg = 39, .width = 1080, .height = 1920} : VideoCamera();
  const Motion truth = generator::dance(8);
  const Baked result = bake_bytes(npy(filmed(truth, camera).image));
  CHECK_NEAR(figure(result, 1), portrait ? 56.25 : 177.8, 0.1);
  CHECK_CONTAINS(note_of(result, "image_space").text, "--input-size");
  CHECK_CONTAINS(note_of(result, "image_space").text, "a usual field of view");
  CHECK(worst_pose_error(result.takes.front().motion, truth) < 0.08F);
}

TEST_CASE("a camera that looks down at someone who comes and goes shows its field of view") {
  const Landmarks wide = filmed(room_walk(), {.place = {0, 2.8F, 4}, .pitch_deg = 25, .fov_deg = 82});
  const Baked result = bake_bytes(mediapipe_json(wide, kFullHd));
  CHECK_CONTAINS(note_of(result, "image_space").text, "from the floor");
  CHECK_NEAR(figure(result, 0), 82, 6);
}

TEST_CASE("pixels read the same with Y down, with Y up, and with depth in another unit") {
  const Motion truth = generator::dance(6);
  const int kind = GENERATE(0, 1, 2);
  CAPTURE(kind);
  Grid<Vec3> pixels = filmed(truth).image;
  for (Vec3& point : pixels.cells())
    point = {1920 * point.x(), 1080 * (kind == 1 ? 1 - point.y() : point.y()),
             kind == 2 ? 7 + point.z() : 1920 * point.z()};
  for (const Settings& settings : {Settings(), settings_with({"input.size=1920x1080"})})
    CHECK(worst_pose_error(bake_bytes(npy(pixels), settings).takes.front().motion, truth) < 0.08F);
}

TEST_CASE("both kinds of landmarks read the same from JSON, a table and arrays") {
  const Landmarks both = filmed(room_walk());
  std::string table;
  for (int frame = -1; frame < room_walk().frames(); ++frame) {
    for (int joint = 0; joint < 33; ++joint) {
      for (const Grid<Vec3>* grid : {&both.image, &both.world}) {
        for (int axis = 0; axis < 3; ++axis) {
          table += frame < 0 ? fmt::format("{}landmark_{}_{},", grid == &both.world ? "world_" : "", joint,
                                           "xyz"[axis])
                             : fmt::format("{:.5f},", (*grid)(frame, joint)[axis]);
        }
      }
    }
    table.back() = '\n';
  }
  const Motion expected = bake_bytes(mediapipe_json(both)).takes.front().motion;
  const std::string stacked = npy({room_walk().frames(), 66, 3}, [&](const std::vector<int>& at) {
    return (at[1] < 33 ? both.image : both.world)(at[0], at[1] % 33)[at[2]];
  });
  for (const std::string& bytes :
       {table, stacked,
        generator::npz({{"landmarks.npy", npy(both.image)}, {"world_landmarks.npy", npy(both.world)}},
                       true)}) {
    const Baked result = bake_bytes(bytes);
    CAPTURE(result.source.format);
    CHECK(worst_pose_error(result.takes.front().motion, expected) < 0.01F);
    CHECK(ground_path_error(result, expected) < 0.02F);
  }
}

TEST_CASE("a camera that pans past someone who stands gives no travel") {
  const Motion truth = generator::animate(180, [](Poser& pose) { stand_still(pose), pose.hang_arms(); });
  const Baked result = bake_bytes(mediapipe_json(filmed(truth, {.pan_deg_per_s = 3}), kFullHd));
  CHECK(ground_path_error(result, truth) < 0.15F);  // The picture alone would give 1.4 m.
  CHECK(note_of(result, "moving_camera").count > 150);
}

TEST_CASE("pixels with a score are 2D keypoints, and an array of them does not hide the 3D one") {
  Grid<Vec3> scored = filmed(room_walk()).image;
  generator::Random random(1);
  for (Vec3& point : scored.cells()) point = {1920 * point.x(), 1080 * point.y(), random.uniform(0.7F, 1)};
  CHECK(note_of(bake_bytes(npy(scored)), "inferred_depth").count == 1);
  const std::string both =
      generator::npz({{"keypoints.npy", npy(scored)},
                      {"keypoints_3d.npy", npy(generator::estimated(room_walk(), "mediapipe-33"))}},
                     true);
  CHECK(worst_pose_error(bake_bytes(both).takes.front().motion, room_walk()) < 0.03F);
}

TEST_CASE("joints in metres or millimetres are not taken for a picture") {
  Grid<Vec3> joints = generator::estimated(
      room_walk(), "mediapipe-33", {GENERATE(Axis::PosY, Axis::NegY), Axis::NegZ, Handedness::Right, 0.001F});
  for (Vec3& point : joints.cells()) point += Vec3::Constant(2500);
  const Baked result = bake_bytes(npy(joints));
  CHECK(!result.source.traits.on_rays);
  CHECK_CONTAINS(note_of(bake_bytes(npy(filmed(room_walk()).world), settings_with({"input.fov_deg=50"})),
                         "unused_settings")
                     .text,
                 "--input-fov");
  CHECK_CONTAINS(error_of([] { settings_with({"input.size=1920"}); }), "such as 1920x1080");
}

}  // namespace
}  // namespace posebake::test
