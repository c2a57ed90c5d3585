// A folder with a numbered file for each frame is one take.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "generator/estimators.hpp"
#include "generator/keypoints.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

struct WithFrames : Scratch {
  /// The numbers have no leading zeros, so the order of the names is not that of the frames.
  WithFrames() {
    for (int frame = 0; frame < joints.rows(); ++frame) write(name_of_frame(frame), openpose_frame(frame));
  }

  static std::string name_of_frame(int frame) {
    return fmt::format("in/take.1/cam2_{}_keypoints_2d.json", frame);
  }
  std::string openpose_frame(int frame) const {
    return R"({"version":1.3,"people":[)" + generator::openpose_person(joints.row(frame)) + "]}\n";
  }
  std::string bvh_of(const std::string& input) const {
    return output_of("posebake convert --input-size 1920x1080 --to bvh -o - " + input);
  }
  std::string error_for(const std::string& input) const {
    const Ran ran = run("posebake convert -o x.bvh " + input);
    CHECK(ran.status == 2);
    return ran.err;
  }
  nlohmann::json info_of(const std::string& input) const {
    return nlohmann::json::parse(output_of("posebake info --json " + input));
  }
  std::string batch_log() const { return run("posebake batch in --out-dir out").err; }

  Grid<Vec3> joints = generator::keypoints(generator::dance(1), "coco-17");
};

TEST_CASE_METHOD(WithFrames, "a folder of frames gives what one file of them does, in every format") {
  std::string lines;
  for (int frame = 0; frame < joints.rows(); ++frame) {
    const auto row = joints.row(frame);
    lines += openpose_frame(frame);
    write(fmt::format("mmpose/{:06}.json", frame + 500), '[' + generator::mmpose_person(row) + ']');
    write(fmt::format("ultralytics/{}.json", frame), '[' + generator::ultralytics_person(row) + ']');
    write(fmt::format("arrays/{}.npy", frame),
          generator::npy({1, 17, 3}, [&](const std::vector<int>& at) { return row[at[1]][at[2]]; }));
    write(fmt::format("labels/video_{}.txt", frame + 1), generator::yolo_person(row) + '\n');
  }
  write("all.json", lines);
  write("in/take.1/cam2_0_rendered.png", "a picture");
  const std::string expected = bvh_of("all.json");
  for (const char* folder : {"in/take.1", "in/take.1/", "mmpose", "ultralytics", "arrays"}) {
    CAPTURE(folder);
    CHECK(bvh_of(folder) == expected);
  }
  CHECK(worst_pose_error(read_back(bvh_of("labels")), read_back(expected)) < 0.005F);
  write("all.bvh", expected);
  output_of("posebake diff all.bvh mmpose --input-size 1920x1080");
  output_of("posebake diff in/take.1 mmpose");
  output_of("posebake join in/take.1 mmpose -o both.bvh");
}

TEST_CASE_METHOD(WithFrames, "a missing number, an empty file and one that is cut short are gaps") {
  output_of("rm in/take.1/cam2_1[0-4]_*");
  write(name_of_frame(20), "");
  write(name_of_frame(21), openpose_frame(21).substr(0, 90));
  write(name_of_frame(22), R"({"version":1.3,"people":[]})");
  write("in/take.1/camera.json", "{}");
  const Ran ran = run("posebake convert in/take.1 -o out.bvh");
  CHECK(ran.status == 0);
  CHECK_CONTAINS(ran.err, "2 files are empty or cut short");
  CHECK_CONTAINS(ran.err, "camera.json");
  CHECK(read_back(read("out.bvh")).frames() == joints.rows());
  CHECK(info_of("in/take.1")["people"][0]["frames"] == joints.rows() - 8);
}

TEST_CASE_METHOD(WithFrames, "a folder of SMPL's parameters keeps its gaps") {
  for (const int frame : {7, 8, 9, 12, 13}) {
    write(fmt::format("smpl/{:06}.json", frame),
          fmt::format(R"([{{"id":0,"Rh":[[0,0,0]],"Th":[[0,1,{}]],"poses":[[{}]]}}])", 0.01 * frame,
                      fmt::join(std::vector(72, 0.0), ",")));
  }
  CHECK(read_back(output_of("posebake convert smpl --to bvh -o -")).frames() == 7);
}

TEST_CASE_METHOD(WithFrames, "a folder that is not one take is refused with its reason") {
  CHECK_CONTAINS(error_for("in"), "in: is a folder, and has no numbered file");
  CHECK_CONTAINS(run("posebake convert in/take.1 --to bvh -o " + name_of_frame(3)).err, "input");
  CHECK(read(name_of_frame(3)) == openpose_frame(3));
  write(name_of_frame(5), R"({"people": [}])");
  CHECK_CONTAINS(error_for("in/take.1"), name_of_frame(5) + ": is not valid JSON");
  write(name_of_frame(5), openpose_frame(5) + openpose_frame(6));
  CHECK_CONTAINS(error_for("in/take.1"), name_of_frame(5) + ":2: holds more than one JSON value");
  write(name_of_frame(5), openpose_frame(5));
  write("in/take.1/cam2_05_keypoints_2d.json", openpose_frame(5));
  CHECK_CONTAINS(error_for("in/take.1"), "have the same number");
  for (int frame = 0; frame < 9; ++frame)
    write(fmt::format("in/take.1/cam3_{}_keypoints_2d.json", frame), openpose_frame(frame));
  CHECK_CONTAINS(error_for("in/take.1"), "several takes");
  CHECK_CONTAINS(batch_log(), "0 converted, 0 unchanged, 1 failed");
}

TEST_CASE_METHOD(WithFrames, "numbered takes stay takes of their own, however short") {
  std::string bodies;
  for (int frame = 0; frame < 8; ++frame)
    bodies += (frame == 0 ? '[' : ',') + generator::mmpose_person(joints.row(frame));
  for (const int take : {1, 2}) {
    write(fmt::format("in/arrays/{}.npy", take), generator::npy(joints));
    write(fmt::format("in/lists/{}.json", take), bodies + ']');
  }
  CHECK_CONTAINS(error_for("in/arrays"), "use batch");
  CHECK_CONTAINS(error_for("in/lists"), "use batch");
  CHECK_CONTAINS(batch_log(), "5 converted, 0 unchanged, 0 failed");
}

TEST_CASE_METHOD(WithFrames, "a batch makes one take of a folder, however it comes upon it") {
  const std::string inputs = GENERATE("in", "in/take.1", "in/take.1/", "'in/take.1/*.json'");
  CAPTURE(inputs);
  CHECK_CONTAINS(run("posebake batch --input-size 1920x1080 --out-dir out " + inputs).err,
                 "1 converted, 0 unchanged, 0 failed");
  CHECK(read("out/take.1.bvh") == bvh_of("in/take.1"));
}

TEST_CASE_METHOD(WithFrames, "a batch notices a frame that was changed, added, renamed or removed") {
  CHECK_CONTAINS(batch_log(), "1 converted");
  for (const char* change : {"cp cam2_3_* cam2_4_*", "cp cam2_29_* cam2_30_keypoints_2d.json",
                             "mv cam2_30_* cam2_31_keypoints_2d.json", "rm cam2_9_*"}) {
    CAPTURE(change);
    CHECK_CONTAINS(batch_log(), "0 converted, 1 unchanged");
    output_of(fmt::format("cd in/take.1 && {}", change));
    CHECK_CONTAINS(batch_log(), "1 converted, 0 unchanged");
  }
}

}  // namespace
}  // namespace posebake::test
