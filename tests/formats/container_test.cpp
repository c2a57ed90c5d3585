// The same joints, however a file holds them.
#include <fmt/format.h>

#include "generator/estimators.hpp"
#include "generator/hands.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/joints/layout.hpp"
#include "support/motions.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::estimated;
using generator::npy;
using Index = std::vector<int>;

const Motion& short_dance() {
  static const Motion motion = generator::dance(1);
  return motion;
}

Baked checked(const std::string& bytes, double fps = 30) {
  Baked result = bake_bytes(bytes);
  REQUIRE(result.takes.front().motion.frames() == short_dance().frames());
  CHECK(result.source.fps == fps);
  CHECK(worst_pose_error(result.takes.front().motion, short_dance()) < 0.03F);
  return result;
}

/// `row` may use {frame}, {joint}, {name}, {x}, {y} and {z}. With `wide` set, it starts each frame's line.
std::string table(std::string text, const std::string& row,
                  const std::function<std::string(int)>& wide = {}) {
  const Grid<Vec3> joints = estimated(short_dance(), "coco-17");
  const Layout layout = load_layout("coco-17");
  for (int frame = 0; frame < joints.rows(); ++frame) {
    if (wide) text += wide(frame);
    for (int joint = 0; joint < joints.columns(); ++joint) {
      const Vec3& at = joints(frame, joint);
      text += fmt::format(fmt::runtime(row), fmt::arg("frame", frame), fmt::arg("joint", joint),
                          fmt::arg("name", name_of(layout.joints[joint].point.value_or(Point::Pelvis))),
                          fmt::arg("x", at.x()), fmt::arg("y", at.y()), fmt::arg("z", at.z()));
    }
    if (wide) text += '\n';
  }
  return text;
}

std::string for_each_name(const std::string& pattern) {
  std::string text;
  for (const LayoutJoint& joint : load_layout("coco-17").joints)
    text += replaced(pattern, "*", name_of(joint.point.value_or(Point::Pelvis)));
  return text;
}

std::string json_points(std::span<const Vec3> points, const char* pattern = "[{},{},{}]") {
  std::vector<std::string> items;
  for (const Vec3& at : points) items.push_back(fmt::format(fmt::runtime(pattern), at.x(), at.y(), at.z()));
  return fmt::format("[{}]", joined(items, ","));
}

TEST_CASE("a joint on each row may be numbered, in any column order, under a title") {
  checked(table("frame,landmark,x,y,z,visibility\n", "{frame},{joint},{x},{y},{z},0.9\n"));
  checked(table("", "{frame} {joint} {x} {y} {z}\n"));
  const Baked result =
      checked(table("My take,,,\n\nz,note,y,x,name,frame\n", "{z},ok,{y},{x},{name},{frame}\n"));
  CHECK(note_of(result, "left_out").text == "1 column left out (note)");
  for (const auto& [name, text] :
       saved_variants(table("frame,joint,x,y,z\n", "{frame},{joint},{x},{y},{z}\n"))) {
    CAPTURE(name);
    checked(text);
  }
  CHECK(checked(table("frame,person,joint,x,y,z\n",
                      "{frame},a,{joint},{x},{y},{z}\n{frame},b,{joint},{x},{y},{z}\n"))
            .source.people.size() == 2);
  CHECK(
      note_of(bake_bytes(table("frame,joint,x,y\n", "{frame},{joint},{x},{y}\n")), "inferred_depth").count ==
      1);
}

TEST_CASE("thousands in a time and a row of dashes cost no frame") {
  const std::string header = "time" + for_each_name(",*_x,*_y,*_z") + '\n';
  checked(table(header, ",{x},{y},{z}",
                [](int frame) { return fmt::format("\"63,{},{:03}\"", 500 + frame / 25, frame % 25 * 40); }),
          25);
  checked(table(header, ",{x},{y},{z}",
                [](int frame) {
                  return frame < 25 ? std::to_string(40 * frame)
                                    : fmt::format("\"1,{:03}\"", frame % 25 * 40);
                }),
          25);
  checked(table(header + '-' + for_each_name(",-,-,-") + '\n', ",{x},{y},{z}",
                [](int frame) { return std::to_string(frame / 25.0); }),
          25);
}

TEST_CASE("names may stand over rows of units and of axes, and angles are left out") {
  const std::string header = "Time\tKnee Angle\t\t" + for_each_name("\tTake:*\t\t") + "\ns\tdeg\tdeg\tdeg" +
                             for_each_name("\tm\tm\tm") + "\n\tX\tY\tZ" + for_each_name("\tX\tY\tZ") + '\n';
  const Baked result = checked(
      table(header, "\t{x}\t{y}\t{z}", [](int frame) { return fmt::format("{}\t40\t2\t3", frame / 50.0); }),
      50);
  CHECK(note_of(result, "left_out").text == "1 column left out (Knee Angle)");
}

TEST_CASE("ZED's and OpenPose's JSON, and every pose of a MediaPipe frame") {
  std::vector<std::string> zed;
  std::string openpose;
  std::string mediapipe;
  const Grid<Vec3> still = estimated(generator::animate(1, stand_still), "mediapipe-33");
  const std::array joints{estimated(short_dance(), "openpose-18"), estimated(short_dance(), "openpose-25"),
                          estimated(short_dance(), "mediapipe-33")};
  for (int frame = 0; frame < short_dance().frames(); ++frame) {
    const long long ms = 1'700'000'000'000LL + 40LL * frame;
    zed.push_back(fmt::format(
        R"("{0}":{{"timestamp":{0}000000,"body_list":[{{"id":0,"position":[0,1,2],"keypoint":{1}}}]}})", ms,
        json_points(joints[0].row(frame))));
    openpose += fmt::format(
        R"({{"people":[{{"person_id":[-1],"pose_keypoints_2d":{},"pose_keypoints_3d":{}}}]}})"
        "\n",
        json_points(joints[1].row(frame), "{},{},1"), json_points(joints[1].row(frame), "{},{},{},0.9"));
    mediapipe += fmt::format(R"({{"pose_world_landmarks":[{},{}]}})"
                             "\n",
                             json_points(joints[2].row(frame)), json_points(still.row(0)));
  }
  CHECK(checked('{' + joined(zed, ",") + '}', 25).source.layout == "zed-18");
  checked(openpose);
  CHECK(checked(mediapipe).source.people.size() == 2);
}

TEST_CASE("an array may have time last, be of float16, or have joints after a known layout's") {
  const Grid<Vec3> joints = estimated(short_dance(), "smpl-22");
  const int frames = joints.rows();
  checked(npy({1, 22, 3, frames}, [&](const Index& at) { return joints(at[3], at[1])[at[2]]; }));
  checked(npy({22, frames, 3}, [&](const Index& at) { return joints(at[1], at[0])[at[2]]; }));
  checked(npy({3, frames, 22}, [&](const Index& at) { return joints(at[1], at[2])[at[0]]; }));
  checked(npy(joints, {"<f2"}));
  checked(generator::npz(
              {{"joints.npy", npy(joints)}, {"fps.npy", npy({1}, [](const Index&) { return 60; }, {"|u1"})}},
              false),
          60);
  const Baked longer = checked(npy(generator::beside(joints, Grid<Vec3>(frames, 7, Vec3::Ones()))));
  CHECK(longer.source.layout == "smpl-22");
  CHECK_CONTAINS(note_of(longer, "left_out").text, "7 unknown joints left out (number 22,");
}

TEST_CASE("a BVH's values that are not numbers are bridged, with a warning") {
  const std::string whole = written(short_dance(), "bvh");
  std::vector<std::string> lines;
  for (const std::string_view line : split(whole, '\n')) lines.emplace_back(line);
  std::string& line = lines[lines.size() - 11];
  line = "nan -nan " + line.substr(line.find(' ', line.find(' ') + 1));
  const Baked result = checked(joined(lines, "\n"));
  CHECK(note_of(result, "missing_frames").warning);
  CHECK(note_of(result, "missing_frames").frames == std::vector<Span>{{20, 21}});
  CHECK((result.takes.front().motion.hips[20] - short_dance().hips[20]).norm() < 0.005F);
}

}  // namespace
}  // namespace posebake::test
