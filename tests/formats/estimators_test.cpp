#include "generator/estimators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "posebake/core/text.hpp"
#include "support/motions.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::estimated;
using generator::npy;
using generator::npz;
using Index = std::vector<int>;

const Motion& estimated_dance() {
  static const Motion motion = generator::dance(3);
  return motion;
}

std::string refusal(const std::string& bytes, const Settings& settings = {}) {
  return error_of([&] { bake_bytes(bytes, settings); });
}

TEST_CASE(
    "each layout, unit, up axis and handedness is found from the body, and what a layout lacks is derived") {
  const std::string layout =
      GENERATE("h36m-17", "h36m-32", "coco-17", "openpose-18", "openpose-25", "halpe-26", "mediapipe-33",
               "smpl-22", "smpl-24", "h36m-16", "limbs-12", "coco-133", "kinect-v1", "zed-34", "zed-38",
               "smpl-45", "smplh-52", "smplh-73", "smplx-55", "smplx-76", "spin-49");
  const Space space =
      GENERATE(Space{Axis::NegY, Axis::NegZ}, Space{Axis::PosZ, Axis::NegY, Handedness::Left, 0.001F},
               Space{.metres_per_unit = 0.01F});
  CAPTURE(layout, name_of(space.up));
  const Baked result = bake_bytes(npy(estimated(estimated_dance(), layout, space)));
  const Motion& motion = result.takes.front().motion;
  CHECK(result.source.layout == layout);
  CHECK(result.source.space.handedness == space.handedness);
  CHECK(worst_pose_error(motion, estimated_dance()) < 0.03F);
  CHECK(worst_error_deg(motion, estimated_dance(), Bone::UpperChest) < 12);
  CHECK_NEAR(sole_height(motion, 5), 0, 0.001);
}

TEST_CASE("ears turn the head, toes the foot, and finger points the hand") {
  const Motion posed = generator::animate(20, [](Poser& pose) {
    stand_still(pose);
    pose.turn(Bone::Head, Vec3::UnitZ(), 25)
        .turn(Bone::LeftFoot, Vec3::UnitY(), 30)
        .turn(Bone::LeftHand, Vec3::UnitX(), -70);
  });
  // The generator's face is not tipped back, as that of real world landmarks is.
  const Motion motion =
      read_back(npy(estimated(posed, "mediapipe-33")), settings_with({"head.pitch_deg=17"}));
  for (const Bone bone : {Bone::Head, Bone::LeftFoot, Bone::LeftHand})
    CHECK(worst_error_deg(motion, posed, bone) < 4);
}

TEST_CASE("an array reads the same in any type, order, shape and archive") {
  const Grid<Vec3> joints = estimated(estimated_dance(), "mediapipe-33");
  const std::string expected = as_bvh(npy(joints));
  const std::string flat = npy({90, 17, 2}, [](const Index&) { return 1; });
  for (const std::string& bytes :
       {npy(joints, {"<f8"}), npy(joints, {">f4", true}), npy(joints, {">f8"}),
        npy({1, 90, 33, 3}, [&](const Index& at) { return joints(at[1], at[2])[at[3]]; }),
        npy({90, 2, 33, 3}, [&](const Index& at) { return at[1] == 0 ? 0 : joints(at[0], at[2])[at[3]]; }),
        npy({90, 99}, [&](const Index& at) { return joints(at[0], at[1] / 3)[at[1] % 3]; }),
        npy({90, 543, 3},
            [&](const Index& at) { return at[1] < 33 ? joints(at[0], at[1])[at[2]] : std::nan(""); }),
        npz({{"reconstruction.npy", npy(joints)}}, false),
        npz({{"keypoints.npy", flat}, {"arr_1.npy", npy(joints)}}, true)}) {
    CHECK((as_bvh(bytes) == expected));
  }
  CHECK(bake_bytes(npz({{"fps.npy", npy({}, [](const Index&) { return 50; })}, {"x.npy", npy(joints)}}, true))
            .source.fps == 50);
}

TEST_CASE("what is no body is refused with its reason") {
  const std::string array = npy(estimated(estimated_dance(), "coco-17"));
  CHECK_CONTAINS(refusal(R"([{"instances": [{"keypoints": [[1, 2], [3, 4], [5, 6], [7, 8]]}]}])"),
                 "has 4 joints");
  std::string smoothed;
  for (int number = 0; number < 36 * 5; ++number)
    smoothed += fmt::format("{}.5{}", 100 + number * 37 % 200, number % 36 == 35 ? '\n' : ' ');
  CHECK_CONTAINS(refusal(smoothed), "as smoothed.txt does");
  CHECK_CONTAINS(refusal(replaced(array, "'<f4'", "'|O' ")), "pickle");
  CHECK_CONTAINS(refusal(replaced(array, "(90, 17, 3)", "(9e5,17, 3)")), "is truncated");
  CHECK_CONTAINS(refusal(replaced(array, "(90, 17, 3)", "(9e9,17, 3)")), "the limit is 5000000");
  CHECK_CONTAINS(refusal(npy({90, 19, 3}, [](const Index& at) { return at[1] + at[2]; })), "has 19 joints");
  CHECK_CONTAINS(refusal(npz({{"x.npy", npy({2000, 4000}, [](const Index&) { return 0; })}}, true)),
                 "would inflate");
}

TEST_CASE("a file of one layout that is declared as another is refused") {
  const std::string array = npy(estimated(estimated_dance(), "coco-17"));
  CHECK_CONTAINS(refusal(array, settings_with({"input.layout=h36m-17"})), "impossible bone lengths");
  CHECK_CONTAINS(refusal(array, settings_with({"input.layout=smpl-24"})),
                 "has 17 joints, and the layout smpl-24 has 24");
}

TEST_CASE("flat data and a body without a front get a warning") {
  Grid<Vec3> joints =
      estimated(estimated_dance(), "mediapipe-33", {Axis::NegY, Axis::NegZ, Handedness::Right, 2.5F});
  for (Vec3& point : joints.cells()) point.z() = 0;
  const Baked flat = bake_bytes(npy(joints), settings_with({"input.unit=m"}));  // Else they are 2D keypoints.
  CHECK(note_of(flat, "flat").warning);
  CHECK_CONTAINS(note_of(flat, "unsure_handedness").text, "--input-handedness");
  CHECK(note_of(bake_bytes(npy({90, 17, 2}, [](const Index& at) { return at[1]; })), "flat").warning);
}

TEST_CASE("MMPose's people are told apart without ids, and unmirrored") {
  const Baked result =
      bake_bytes(generator::mmpose_json({estimated_dance(), generator::animate(90, stand_still)}),
                 settings_with({"input.person=1"}));
  CHECK(result.source.people.size() == 2);
  CHECK(worst_pose_error(result.takes.front().motion, estimated_dance()) < 0.01F);
}

TEST_CASE("MediaPipe's named points read from JSON and CSV, with Python's NaN") {
  const Grid<Vec3> joints = estimated(estimated_dance(), "coco-17", {Axis::NegY, Axis::NegZ});
  const auto names = split(
      "nose left_eye right_eye left_ear right_ear left_shoulder right_shoulder left_elbow right_elbow "
      "left_wrist right_wrist left_hip right_hip left_knee right_knee left_ankle right_ankle",
      ' ');
  std::string json;
  std::string csv;
  for (const std::string_view name : names) csv += fmt::format("X_{0},Y_{0},Z_{0},visibility_{0},", name);
  for (int frame = 0; frame < 90; ++frame) {
    std::vector<std::string> points;
    csv += '\n';
    for (int joint = 0; joint < 17; ++joint) {
      const Vec3& p = joints(frame, joint);
      const std::string x = frame == 40 && joint == 9 ? "NaN" : fmt::to_string(p.x());
      points.insert(points.begin(),
                    fmt::format(R"({{"name": "{}", "x": {}, "y": {}, "z": {}, "score": 0.9}})", names[joint],
                                x, p.y(), p.z()));
      csv += fmt::format("{},{},{},0.9,", x, p.y(), p.z());
    }
    json += fmt::format(R"({{"keypoints": [{{"x": 1, "y": 2}}], "keypoints3D": [{}]}})"
                        "\n",
                        fmt::join(points, ","));
  }
  for (const std::string& text : {json, csv + '\n'}) {
    const Baked result = bake_bytes(text);
    CHECK(note_of(result, "missing_points").count == 1);
    CHECK(worst_pose_error(result.takes.front().motion, estimated_dance()) < 0.03F);
  }
}

TEST_CASE("a named joint that the first frames lack is kept, and one of an unknown name is reported") {
  const Grid<Vec3> joints = estimated(estimated_dance(), "coco-17", {Axis::NegY, Axis::NegZ});
  const auto names = split(
      "nose left_eye right_eye left_ear right_eer left_shoulder right_shoulder left_elbow right_elbow "
      "left_wrist right_wrist left_hip right_hip left_knee right_knee left_ankle right_ankle",
      ' ');
  std::string json;
  std::string list;
  for (int frame = 0; frame < 90; ++frame) {
    std::vector<std::string> points;
    for (int joint = 0; joint < 17; ++joint) {
      if (frame < 2 && names[joint] == "left_wrist") continue;
      const Vec3& p = joints(frame, joint);
      points.push_back(fmt::format(R"("{}": [{}, {}, {}])", names[joint], p.x(), p.y(), p.z()));
      list += fmt::format("{},{},{},{},{}\n", frame, names[joint], p.x(), p.y(), p.z());
    }
    json += fmt::format("{{\"keypoints3D\": {{{}}}}}\n", fmt::join(points, ","));
  }
  for (const std::string& text : {json, list}) {
    const Baked result = bake_bytes(text);
    CHECK(note_of(result, "missing_points").count == 2);
    CHECK(note_of(result, "left_out").text == "1 unknown joint left out (right_eer)");
    CHECK(pose_error(result.takes.front().motion, estimated_dance(), 60) < 0.03F);
  }
}

TEST_CASE("a frame of a few named joints cannot ask for the memory of thousands") {
  std::string list = "0,nose,1,2,3\n";
  for (int joint = 0; joint < 4000; ++joint) list += fmt::format("0,extra{},1,2,3\n", joint);
  CHECK_CONTAINS(error_of([&] { bake_bytes(list + "1,nose,1,2,3\n2,nose,1,2,3\n"); }),
                 "this body has 1 of the file's 4001 joints");
}

TEST_CASE("a TRC reads the same however it was saved, and its times correct a wrong rate") {
  const Motion dance = generator::dance(1, 60);
  const std::string text = generator::trc(dance);
  CHECK(worst_pose_error(bake_bytes(text).takes.front().motion, dance) < 0.03F);
  auto variants = saved_variants(text);
  variants["a spreadsheet's"] = replaced(replaced(text, "\t", ";"), ".", ",");
  variants["upper case"] = replaced(replaced(text, "Hip", "HIP"), "\tmm", "\tMM");
  for (const auto& variant : variants) {
    CAPTURE(variant.first);
    CHECK((as_bvh(variant.second) == as_bvh(text)));
  }
  CHECK(bake_bytes(replaced(text, "60\t60\t60", "15\t60\t60")).source.fps == 60);
}

}  // namespace
}  // namespace posebake::test
