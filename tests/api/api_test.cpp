// The shared library, through its public header.
#include <posebake/posebake.hpp>

#include "generator/estimators.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

TrackedPoints points_of(const Motion& motion, const Space& space = {}) {
  const Grid<Vec3> joints = generator::estimated(motion, "smpl-24", space);
  TrackedPoints points{.joint_count = joints.columns(), .fps = motion.fps};
  for (const Vec3& joint : joints.cells()) points.xyz.insert(points.xyz.end(), joint.begin(), joint.end());
  return points;
}

TEST_CASE("the library gives the command line's bytes") {
  const Scratch scratch;
  scratch.write("pos.txt", sample("dance.txt"));
  scratch.write("me.vrm", vrm_of(shaped_rig(0.7F), 1));
  scratch.write("mine.json", R"({"version": 1, "mirror": {"enabled": true}})");
  const std::string flags = " --preset raw --pipeline mine.json --avatar " + (scratch / "me.vrm").string();
  scratch.output_of("posebake convert pos.txt -o a.bvh -o a.vrma" + flags);

  Pipeline pipeline("raw");
  pipeline.load(scratch / "mine.json").set("output.avatar", (scratch / "me.vrm").string()).use_threads(2);
  CHECK(pipeline.json() == scratch.output_of("posebake pipeline" + flags));
  pipeline.write(pipeline.run(scratch / "pos.txt"), scratch / "b.vrma");
  CHECK((scratch.read("b.vrma") == scratch.read("a.vrma")));
  CHECK((pipeline.encode(pipeline.run_bytes(sample("dance.txt")), "bvh") == scratch.read("a.bvh")));
  CHECK(fmt::format("posebake {}\n", library_version()) == scratch.output_of("posebake --version"));
}

TEST_CASE("points in memory give their motion, whatever their unit and axes") {
  const Motion truth = generator::dance(3, 25);
  TrackedPoints points = points_of(truth, {Axis::PosZ, Axis::NegY, Handedness::Right, 0.01F});
  points.xyz[std::size_t{3} * (24 * 40 + 20)] = std::nanf("");
  const Clip clip = Pipeline().run(points);
  REQUIRE(clip.frame_count() == 75);
  CHECK(clip.fps() == 25);
  CHECK(std::ranges::count(clip.remarks(), "missing_points", &Remark::kind) == 1);

  const std::vector<ClipBone> bones = clip.bones();
  const std::vector<BonePose> pose = clip.pose(50);
  const Played played = play_with_assimp(Pipeline().encode(clip, "bvh"), "bvh", 0.01F);
  REQUIRE(bones.size() == 22);
  std::vector<Quat> world;
  for (std::size_t index = 0; index < bones.size(); ++index) {
    const ClipBone& bone = bones[index];
    CAPTURE(bone.name);
    const Vec3 position(pose[index].position_m.data());
    const Quat local(pose[index].rotation_xyzw.data());
    world.push_back(bone.parent < 0 ? local : world[bone.parent] * local);
    CHECK((position - played[50].at(bone.name)).norm() < 1e-4F);
    if (bone.parent < 0) continue;
    const Vec3 from_parent = position - Vec3(pose[bone.parent].position_m.data());
    CHECK((from_parent - world[bone.parent] * Vec3(bone.offset_m.data())).norm() < 1e-5F);
  }
  const int shin = index_of(Bone::LeftLowerLeg);
  CHECK(degrees(angle_between(world[shin], rotation_of(truth, 50, Bone::LeftLowerLeg))) < 2);
}

TEST_CASE("times and confidences in memory count") {
  TrackedPoints points = points_of(generator::dance(2));
  for (int frame = 0; frame < 60; ++frame) points.times_s.push_back((frame + (frame < 30 ? 0 : 5)) / 50.0);
  points.confidence.assign(points.xyz.size() / 3, 1);
  points.confidence[24 * 10 + 20] = 0;
  const Clip clip = Pipeline().run(points);
  CHECK(clip.fps() == 50);
  CHECK(clip.frame_count() == 65);
  CHECK(std::ranges::count(clip.remarks(), "missing_points", &Remark::kind) == 1);
}

TrackedData array_of(const TrackedPoints& points) {
  const auto joints = static_cast<std::size_t>(points.joint_count);
  return {TrackedArray<float>{{points.xyz.size() / 3 / joints, joints, 3}, points.xyz}};
}

TEST_CASE("a tracker's dictionary gives what its points give") {
  const TrackedPoints points = points_of(generator::dance(1, 25));
  const TrackedData data{TrackedData::Dictionary{{"fps", {25.0}}, {"joints_3d", array_of(points)}}};
  const Pipeline pipeline;
  CHECK((pipeline.encode(pipeline.run(data, {}), "bvh") == pipeline.encode(pipeline.run(points), "bvh")));

  CHECK_CONTAINS(error_of([&] {
                   pipeline.run(TrackedData{TrackedArray<double>{{2, 17, 3}, {1}}}, {});
                 }),
                 "the tracked data: an array of shape (2, 17, 3) has 1 numbers");
  CHECK_CONTAINS(error_of([&] { pipeline.run(data, {TrackedPoints()}); }), "views[0]: joint_count is 0");
  CHECK_CONTAINS(error_of([&] { pipeline.run(data, std::vector<Footage>(8, points)); }), "more views");
}

TEST_CASE("a clip's arrays hold its poses") {
  const Clip clip = Pipeline().run(points_of(generator::dance(1)));
  const std::vector<float> positions = clip.positions();
  const std::vector<float> rotations = clip.rotations();
  REQUIRE(positions.size() == std::size_t{30} * 22 * 3);
  REQUIRE(rotations.size() == std::size_t{30} * 22 * 4);
  std::size_t at = std::size_t{17} * 22;
  for (const BonePose& pose : clip.pose(17)) {
    CHECK(Vec3(&positions[3 * at]) == Vec3(pose.position_m.data()));
    CHECK_NEAR(std::abs(Quat(&rotations[4 * at]).dot(Quat(pose.rotation_xyzw.data()))), 1, 1e-5);
    ++at;
  }
}

TEST_CASE("a clip comes back from its bytes, unless they are damaged") {
  const Pipeline pipeline;
  const Clip clip = pipeline.run(points_of(generator::dance(1)));
  const std::string bytes = clip.to_bytes();
  const Clip again = Clip::from_bytes(bytes);
  CHECK((again.to_bytes() == bytes));
  CHECK((pipeline.encode(again, "vmd") == pipeline.encode(clip, "vmd")));
  for (std::size_t at = 0; at < bytes.size(); at += 1 + at / 8) {
    std::string changed = bytes;
    changed[at] ^= 4;
    CHECK_CONTAINS(error_of([&] { Clip::from_bytes(changed); }), "clip");
    CHECK_CONTAINS(error_of([&] { Clip::from_bytes(bytes.substr(0, at)); }), "clip");
  }
}

TEST_CASE("compare names the worst bone and frame of what read gives") {
  const Scratch scratch;
  Motion motion = generator::dance(1);
  scratch.write("a.bvh", written(motion, "bvh"));
  motion.rotation(7, Bone::Head) *= turn_about(Vec3::UnitX(), radians(3));
  scratch.write("b.vmc", written(motion, "vmc"));
  const Clip expected = Pipeline().read(scratch / "a.bvh");
  const Clip actual = Pipeline().set("mirror.enabled", "true").read(scratch / "b.vmc");
  const Comparison result = compare(expected, actual);
  CHECK_FALSE(result.same);
  CHECK(result.angle_deg.bone == "Head");
  CHECK(result.angle_deg.frame == 7);
  CHECK_NEAR(result.angle_deg.value, 3, 0.01);
  CHECK(compare(expected, actual, 4, 20).same);
}

TEST_CASE("each person of a file gets a clip") {
  const Scratch scratch;
  const Motion dance = generator::dance(2);
  Motion other = dance;
  for (Vec3& hips : other.hips) hips.x() += 2;
  scratch.write("two.json", generator::mmpose_json({dance, other}));
  const std::vector<Clip> clips = Pipeline().run_everyone(scratch / "two.json");
  REQUIRE(clips.size() == 2);
  CHECK_NEAR(std::abs(clips[0].pose(0)[0].position_m[0] - clips[1].pose(0)[0].position_m[0]), 2, 0.01);
  CHECK(compare(clips[1], Pipeline().set("input.person", clips[1].person()).run(scratch / "two.json")).same);
}

TEST_CASE("misuse is an Error with its cause, and loses nothing") {
  const Scratch scratch;
  scratch.write("pos.txt", sample("dance.txt"));
  scratch.write("a.bvh", written(generator::dance(1), "bvh"));
  Pipeline pipeline;
  const Clip clip = pipeline.read(scratch / "a.bvh");
  TrackedPoints points = points_of(generator::dance(1));
  points.times_s = {0, 1};
  CHECK_CONTAINS(error_of([&] { pipeline.run(points); }), "times_s has 2 entries, and needs 30 or none");
  points.xyz.pop_back();
  CHECK_CONTAINS(error_of([&] { pipeline.run(points); }), "each frame needs 72");
  CHECK_CONTAINS(error_of([&] { pipeline.run(TrackedPoints()); }), "joint_count is 0");
  CHECK_CONTAINS(error_of([&] { pipeline.run_bytes("", "upload"); }), "upload: is empty");
  CHECK_CONTAINS(error_of([&] { pipeline.read(scratch / "pos.txt"); }), "holds joints");
  CHECK_CONTAINS(error_of([&] { pipeline.write(clip, scratch / "a.bvh"); }), "is an input");
  CHECK_CONTAINS(error_of([&] { pipeline.write(clip, scratch / "a.dae"); }), "not a format");
  CHECK_CONTAINS(error_of([&] { clip.pose(30); }), "there is no frame 30");
  CHECK_CONTAINS(error_of([&] { compare(clip, clip, -1); }), "tolerances");
  CHECK_CONTAINS(error_of([&] { pipeline.set("smooth.strength", "-1"); }), "smooth.strength");
  CHECK(pipeline.json() == Pipeline().json());
  CHECK(scratch.files() == std::vector<std::string>{"a.bvh", "pos.txt"});
}

}  // namespace
}  // namespace posebake::test
