#include "generator/keypoints.hpp"

#include "generator/estimators.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/interpret/depth_network.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using Keypoints = std::span<const Vec3>;

/// It turns three corners, so the camera sees the body from every side.
const Motion& flat_walk() {
  static const Motion motion =
      generator::walk({{-0.8F, 0, -0.8F}, {0.8F, 0, -0.8F}, {0.8F, 0, 0.8F}, {-0.8F, 0, 0.8F}});
  return motion;
}

float mean_pose_error(const Motion& motion, const Motion& truth) {
  REQUIRE(motion.frames() == truth.frames());
  float sum = 0;
  for (int frame = 0; frame < truth.frames(); ++frame) sum += pose_error(motion, truth, frame);
  return sum / static_cast<float>(truth.frames());
}

/// `text` of each frame, one after another.
std::string each_frame(const Grid<Vec3>& joints, const std::function<std::string(Keypoints, int)>& text) {
  std::string all;
  for (int frame = 0; frame < joints.rows(); ++frame) all += text(joints.row(frame), frame);
  return all;
}

std::string keypoint_table(const Grid<Vec3>& joints) {
  std::string header = "frame";
  for (int joint = 0; joint < joints.columns(); ++joint)
    header += fmt::format(",kp{0}_x,kp{0}_y,kp{0}_score", joint);
  return header +
         each_frame(joints,
                    [](Keypoints row, int frame) {
                      std::string line = fmt::format("\n{}", frame);
                      for (const Vec3& joint : row)
                        line += fmt::format(",{},{},{}", joint.x(), joint.y(), joint.z());
                      return line;
                    }) +
         '\n';
}

TEST_CASE("2D keypoints of each layout give the pose, and a note says that the depth is inferred") {
  const std::string layout = GENERATE("coco-17", "openpose-25", "halpe-26", "h36m-17");
  CAPTURE(layout);
  const Baked result = bake_bytes(generator::npy(generator::keypoints(flat_walk(), layout)));
  CHECK(result.source.layout == layout);
  CHECK(result.source.traits.on_rays);
  CHECK_CONTAINS(note_of(result, "inferred_depth").text, "depth is inferred");
  CHECK(mean_pose_error(result.takes.front().motion, flat_walk()) < 0.12F);
}

TEST_CASE("the same keypoints read the same from every tracker's file") {
  const Grid<Vec3> joints = generator::keypoints(generator::dance(1.5), "coco-17");
  const auto listed = [](std::string text) { return '[' + text.replace(text.size() - 1, 1, "]"); };
  const std::map<std::string, std::string> files{
      {"OpenPose",
       each_frame(joints, [](Keypoints row,
                             int) { return R"({"people":[)" + generator::openpose_person(row) + "]}\n"; })},
      {"AlphaPose, from the last picture to the first",
       listed(each_frame(joints,
                         [&](Keypoints, int frame) {
                           const int last = joints.rows() - 1;
                           return generator::alphapose_person(joints.row(last - frame), last - frame) + ',';
                         }))},
      {"MMPose", listed(each_frame(joints,
                                   [](Keypoints row, int frame) {
                                     return fmt::format(R"({{"frame_id":{},"instances":[{}]}},)", frame,
                                                        generator::mmpose_person(row));
                                   }))},
      {"Ultralytics",
       each_frame(joints,
                  [](Keypoints row, int) { return '[' + generator::ultralytics_person(row) + "]\n"; })},
      {"YOLO", each_frame(joints, [](Keypoints row, int) { return generator::yolo_person(row) + '\n'; })},
      {"YOLO with a score and an id",
       each_frame(joints, [](Keypoints row, int) { return generator::yolo_person(row) + " 0.91 4\n"; })},
      {"a table", keypoint_table(joints)}};
  const Settings settings = settings_with({"input.size=1920x1080"});
  const Motion expected = read_back(generator::npy(joints), settings);
  for (const auto& [name, bytes] : files) {
    CAPTURE(name);
    CHECK(mean_pose_error(read_back(bytes, settings), expected) < 0.002F);
  }
}

TEST_CASE("keypoints are lifted without scores, and as shares of a picture of unknown shape") {
  const bool portrait = GENERATE(false, true);
  const generator::VideoCamera camera =
      portrait ? generator::VideoCamera{.fov_deg = 39, .width = 1080, .height = 1920}
               : generator::VideoCamera();
  const Grid<Vec3> joints = generator::keypoints(flat_walk(), "coco-17", camera);
  const Baked shares =
      bake_bytes(generator::npy({joints.rows(), joints.columns(), 2}, [&](const std::vector<int>& at) {
        return joints(at[0], at[1])[at[2]] / static_cast<float>(at[2] == 0 ? camera.width : camera.height);
      }));
  CHECK_NEAR(note_of(shares, "image_space").figures.at(1).second, portrait ? 56.25 : 177.8, 0.1);
  CHECK(mean_pose_error(shares.takes.front().motion, flat_walk()) < 0.12F);
}

TEST_CASE("scores above 1 are told from a depth by the bones") {
  Grid<Vec3> joints = generator::keypoints(generator::dance(2), "coco-17");
  for (Vec3& joint : joints.cells()) joint.z() *= 6;
  CHECK(note_of(bake_bytes(generator::npy(joints)), "inferred_depth").count == 1);
}

TEST_CASE("keypoints that are missing here and there, or legs that are never seen, spoil nothing else") {
  const Grid<Vec3> whole = generator::keypoints(flat_walk(), "coco-17");
  Grid<Vec3> patchy = whole;
  generator::Random random(3);
  // YOLO puts a keypoint that it is unsure of at the origin, and keeps its score.
  for (Vec3& joint : patchy.cells()) joint = random.uniform(0, 1) < 0.08F ? Vec3(0, 0, 0.3F) : joint;
  CHECK(mean_pose_error(read_back(generator::npy(patchy)), flat_walk()) < 0.13F);

  Grid<Vec3> cropped = whole;
  for (int frame = 0; frame < cropped.rows(); ++frame)
    std::ranges::fill(cropped.row(frame).last(4), Vec3::Zero());
  const Motion motion = read_back(generator::npy(cropped));
  CHECK(is_finite(motion));
  CHECK(worst(motion, [&](int frame) {
          const auto arm = [&](const Motion& of) -> Vec3 {
            return position_of(of, frame, Bone::LeftHand) - position_of(of, frame, Bone::LeftUpperArm);
          };
          return angle_between(arm(motion), arm(flat_walk()));
        }) < radians(45));
}

TEST_CASE("a run of numbers may start with one that is missing") {
  Grid<Vec3> joints = generator::keypoints(generator::dance(0.2), "coco-17");
  joints(2, 0).x() = std::nanf("");
  CHECK(is_finite(read_back(each_frame(
      joints, [](Keypoints row, int frame) { return generator::alphapose_person(row, frame) + '\n'; }))));
}

TEST_CASE("a head and feet get their depth from their shape") {
  const Motion motion = read_back(generator::npy(generator::keypoints(flat_walk(), "halpe-26")));
  for (const Bone bone : {Bone::Head, Bone::LeftFoot, Bone::RightFoot}) {
    CAPTURE(name_of(bone));
    float sum = 0;
    for (int frame = 0; frame < motion.frames(); ++frame)
      sum += angle_between(rotation_of(motion, frame, bone), rotation_of(flat_walk(), frame, bone));
    CHECK(degrees(sum) / static_cast<float>(motion.frames()) < 20);
  }
}

TEST_CASE("keypoints give the same bytes with any number of threads") {
  const std::string bytes = generator::npy(generator::keypoints(flat_walk(), "coco-17"));
  const std::string alone = as_bvh(bytes);
  const ThreadBudget threads(3);
  CHECK(as_bvh(bytes) == alone);
}

TEST_CASE("YOLO's lines of several people need ids or a file for each frame") {
  Grid<Vec3> joints = generator::keypoints(generator::dance(1), "coco-17");
  const auto pair = [&](const char* first, const char* second) {
    return each_frame(joints, [&](Keypoints row, int) {
      std::vector<Vec3> other(row.begin(), row.end());
      for (Vec3& joint : other) joint.x() += 600;
      return generator::yolo_person(row) + first + generator::yolo_person(other) + second;
    });
  };
  CHECK(bake_bytes(pair(" 1\n", " 2\n")).source.people.size() == 2);
  CHECK_CONTAINS(error_of([&] { bake_bytes(pair("\n", "\n")); }), "several people");
  CHECK_CONTAINS(error_of([&] { bake_bytes(pair(" 1\n", " 2\n") + "0 0.5 0.5\n"); }),
                 ":61: expected a class");
}

TEST_CASE("a matrix product is the plain sum, bit for bit") {
  generator::Random random(1);
  Grid<float> left(5, 21, 0);
  Grid<float> right(21, 32 + 4 + 3, 0);
  for (float& value : left.cells()) value = std::max(0.0F, random.uniform(-1, 1));
  for (float& value : right.cells()) value = random.uniform(-1, 1);
  Grid<float> plain(left.rows(), right.columns(), 0);
  for (int row = 0; row < left.rows(); ++row) {
    for (int column = 0; column < right.columns(); ++column) {
      for (int term = 0; term < left.columns(); ++term)
        plain(row, column) += left(row, term) * right(term, column);
    }
  }
  CHECK(std::ranges::equal(matrix_product(left, right).cells(), plain.cells()));
}

TEST_CASE("the built-in network is small, whole, and credits its data") {
  const std::string_view text = built_in_files("depth").front().text;
  CHECK(text.size() < 200'000);
  CHECK_CONTAINS(std::string(text.substr(0, text.find('\n'))), "CMU");
  CHECK_CONTAINS(error_of([&] { parse_depth_network(text.substr(0, text.size() / 2)); }), "depth network");
}

TEST_CASE("posebake-depth learns, and gives the same weights each time") {
  const Scratch scratch;
  // These are the hip, knee, ankle, shoulder, elbow and wrist of each side.
  const Grid<Vec3> clip = generator::estimated(flat_walk(), "coco-17")
                              .picked({11, 13, 15, 5, 7, 9, 12, 14, 16, 6, 8, 10}, Vec3::Zero());
  scratch.write("clips.npz", generator::npz({{"walk.npy", generator::npy(clip)}}, false));
  const Ran ran = scratch.run("posebake-depth clips.npz -o a.txt --steps 10 --credit mine");
  REQUIRE(ran.status == 0);
  const auto error_at = [&](const char* step) {
    return std::stod(ran.err.substr(ran.err.find("are ", ran.err.find(step)) + 4));
  };
  CHECK(error_at("step 10:") < 0.8 * error_at("step 1:"));
  scratch.output_of("posebake-depth clips.npz -o b.txt --steps 10 --credit mine");
  CHECK(scratch.read("a.txt") == scratch.read("b.txt"));
  CHECK(parse_depth_network(scratch.read("a.txt")).layers.size() == 4);

  scratch.write("other.npz",
                generator::npz({{"walk.npy", generator::npy(clip.picked({0, 1}, Vec3::Zero()))}}, false));
  CHECK_CONTAINS(scratch.run("posebake-depth other.npz -o c.txt").err,
                 "other.npz: the array \"walk\" does not have the shape");
}

}  // namespace
}  // namespace posebake::test
