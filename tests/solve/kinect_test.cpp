#include "generator/kinect.hpp"

#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/retarget/retarget.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::azure_json;
using generator::azure_take;
using generator::KinectBody;
using generator::KinectTake;

constexpr int kLeftWrist = 7;
constexpr int kLeftHand = 8;
constexpr int kLeftHandTip = 9;
constexpr int kLeftThumb = 10;

Motion baked_kinect(const KinectTake& take, const Settings& settings = {}) {
  return bake_bytes(azure_json(take, true), settings).takes.front().motion;
}

float curl_deg(const Motion& motion, int frame, Bone bone) {
  return degrees(angle_of(motion.rotation(frame, bone)));
}

/// What the SDK does now and then: it fits the body facing the other way.
void flip(KinectBody& body) {
  const Vec3 pelvis = body.position[0];
  const Quat half_turn = turn_about((body.position[3] - pelvis).normalized(), kPi);
  for (Vec3& point : body.position) point = pelvis + half_turn * (point - pelvis);
  for (Quat& turn : body.orientation) turn = half_turn * turn;
}

TEST_CASE("the Kinect sample gives its true rotations, on a level floor") {
  const Motion truth = generator::dance(6);
  const Baked result = bake_bytes(sample("kinect.json"));
  const Motion& motion = result.takes.front().motion;
  CHECK_NEAR(note_of(result, "levelled").figures.at(0).second, 8, 1.5);
  for (const Bone bone : truth.skeleton.bones()) {
    CAPTURE(name_of(bone));
    CHECK(worst_error_deg(motion, truth, bone) <
          (on(Side::Left, bone) == Bone::LeftToes || on(Side::Left, bone) == Bone::LeftFoot ? 30 : 15));
  }
}

TEST_CASE("a setting takes every rotation straight from the orientations") {
  const Motion truth = generator::dance(3);
  const Motion motion = baked_kinect(azure_take(truth), settings_with({"orientations.only=true"}, "raw"));
  for (const Bone bone : {Bone::Hips, Bone::Chest, Bone::Head, Bone::LeftShoulder, Bone::RightUpperArm,
                          Bone::LeftHand, Bone::RightLowerLeg, Bone::LeftFoot}) {
    CHECK(worst_error_deg(motion, truth, bone) < 0.1F);
  }
  CHECK_CONTAINS(
      error_of([&] { test::baked(generator::track(truth), settings_with({"orientations.only=true"})); }),
      "no usable orientations");
}

TEST_CASE("orientations give what points cannot: a straight limb's roll, and the wrist") {
  const Motion truth = animate(60, [](Poser& pose) {
    pose.arm(Side::Left, 30, 0, 45, 0);
    pose.turn(Bone::LeftHand, Vec3::UnitX(), -60).turn(Bone::LeftHand, Vec3::UnitZ(), 30);
    pose.turn(Bone::RightUpperLeg, Vec3::UnitY(), -40);
  });
  KinectTake take = azure_take(truth, {.shake = 0.002F});
  for (const int frame : {20, 21, 40})
    take[frame].bodies[0].orientation[kLeftWrist] *= turn_about(Vec3::UnitX(), radians(140));
  const Motion motion = baked_kinect(take);
  for (const Bone bone : {Bone::LeftUpperArm, Bone::LeftHand, Bone::RightUpperLeg, Bone::RightFoot}) {
    CAPTURE(name_of(bone));
    CHECK(worst_error_deg(motion, truth, bone) < 6);
  }
  CHECK_NEAR(degrees(twist_angle(motion.rotation(30, Bone::LeftLowerArm), Vec3::UnitX())), -30, 4);
  CHECK(worst_error_deg(baked_kinect(take, settings_with({"orientations.enabled=false"})), truth,
                        Bone::RightUpperLeg) > 30);
}

TEST_CASE("a hand is open unless it stays clearly bent") {
  const Motion truth = animate(60, stand_still);
  KinectTake take = azure_take(truth, {}, 50);
  const KinectTake fist = azure_take(truth, {}, 130);
  take[30] = fist[30];
  const Motion open = baked_kinect(take);
  CHECK(worst(open, [&](int frame) { return curl_deg(open, frame, Bone::LeftMiddleIntermediate); }) < 30);
  CHECK_NEAR(curl_deg(baked_kinect(fist), 30, Bone::LeftMiddleIntermediate), 70, 0.1);
}

TEST_CASE(
    "with open_deg at 0, fingers curl with the hand within their limit, and rest where it is not seen") {
  const Settings direct = settings_with({"hands.open_deg=0"});
  const Motion truth = animate(120, stand_still);
  KinectTake take = azure_take(truth, {}, 40);
  for (int frame = 60; frame < 120; ++frame) {
    for (const int joint : {kLeftHand, kLeftHandTip, kLeftThumb}) take[frame].bodies[0].level[joint] = 0;
  }
  take[20].bodies[0].position[kLeftHandTip].y() -= 900;
  const Motion motion = baked_kinect(take, direct);
  for (const Bone bone : {Bone::LeftIndexProximal, Bone::LeftLittleDistal, Bone::RightMiddleIntermediate})
    CHECK_NEAR(curl_deg(motion, 20, bone), 40, 3);
  CHECK(position_of(motion, 20, Bone::RightIndexDistal).y() <
        position_of(motion, 20, Bone::RightHand).y() - 0.03F);
  CHECK(curl_deg(motion, 20, Bone::LeftThumbDistal) < 2);
  CHECK(curl_deg(motion, 115, Bone::LeftIndexProximal) < 3);

  KinectTake fist = azure_take(truth, {}, 130);
  for (auto& frame : fist)
    frame.bodies[0].position[kLeftThumb] = frame.bodies[0].position[kLeftHand] + Vec3(0, 40, 0);
  CHECK_NEAR(curl_deg(baked_kinect(fist, direct), 30, Bone::LeftRingDistal), 70, 0.1);
  CHECK(curl_deg(baked_kinect(fist, direct), 30, Bone::LeftThumbDistal) > 50);
  CHECK_NEAR(curl_deg(baked_kinect(fist, settings_with({"hands.open_deg=0", "hands.curl_deg=20"})), 30,
                      Bone::LeftRingDistal),
             20, 0.1);
}

TEST_CASE("fingers reach BVH, VMD and VMC") {
  const Motion motion = baked_kinect(azure_take(generator::dance(1), {}, 50));
  REQUIRE(motion.skeleton.has_fingers);
  CHECK(worst_distance(play_with_assimp(written(motion, "bvh"), "bvh", 0.01F), motion) < 0.0001F);
  CHECK(worst_distance(play_with_liblo(written(motion, "vmc")), motion) < 0.0001F);
  CHECK(worst_distance(play_with_babylon(written(motion, "vmd"), stock_mmd_rig(), 30),
                       retarget(motion, stock_mmd_rig())) < 0.006F);
}

TEST_CASE("a body that turns front to back and changes its id is one steady take") {
  const Motion truth = generator::walk({Vec3::Zero(), Vec3::UnitZ()});
  KinectTake take = azure_take(truth, {.pitch_deg = 6, .shake = 0.003F});
  for (int frame = 30; frame < size_of(take); ++frame) {
    take[frame].bodies[0].id = "2";
    if (frame <= 40) flip(take[frame].bodies[0]);
  }
  const Baked result = bake_bytes(azure_json(take));
  const Motion& motion = result.takes.front().motion;
  CHECK(result.source.people.size() == 1);
  CHECK(motion.frames() == truth.frames());
  CHECK(worst_error_deg(motion, truth, Bone::Hips) < 12);
  CHECK(worst_error_deg(motion, truth, Bone::Head) < 15);
}

TEST_CASE("two people who cross, vanish and return with new ids make two files in one space") {
  const KinectTake one = azure_take(generator::walk({{-1, 0, 0}, {1, 0, 0}}), {.shake = 0.003F});
  const KinectTake other =
      azure_take(generator::walk({{1, 0, 0.3F}, {-1, 0, 0.3F}}), {.shake = 0.003F, .seed = 2});
  KinectTake take = one;
  generator::Random random(1);
  for (int frame = 0; frame < size_of(take); ++frame) {
    auto& bodies = take[frame].bodies = {one[frame].bodies[0], other[frame].bodies[0]};
    bodies[0].id = frame < 58 ? "1" : "4";
    bodies[1].id = frame < 58 ? "2" : "3";
    if (frame < 3) bodies.push_back(bodies[0]), bodies.back().id = "9";
    if (frame >= 58 && frame < 63) bodies.clear();
    if (random.below(2) == 0) std::ranges::reverse(bodies);
  }
  const Scratch scratch;
  scratch.write("two.json", azure_json(take));
  scratch.output_of("posebake convert two.json --person all -o two.bvh");
  REQUIRE(scratch.files() == std::vector<std::string>{"two.json", "two.person-1.bvh", "two.person-2.bvh"});
  const Played first = play_with_assimp(scratch.read("two.person-1.bvh"), "bvh", 0.01F);
  const Played second = play_with_assimp(scratch.read("two.person-2.bvh"), "bvh", 0.01F);
  CHECK((first.back().at("Hips") - first.front().at("Hips") - Vec3(2, 0, 0)).norm() < 0.05F);
  CHECK((second.back().at("Hips") - first.front().at("Hips") - Vec3(0, 0, 0.3F)).norm() < 0.05F);

  CHECK(scratch.output_of("posebake convert two.json --person 3 --to bvh -o -") ==
        scratch.read("two.person-2.bvh"));
  CHECK_CONTAINS(scratch.output_of("posebake info two.json"), "1 = 4: seen in 124 frames (0-57, 63-128)");
  CHECK_CONTAINS(scratch.run("posebake convert two.json -o one.bvh").err, "also there: ");
  CHECK_CONTAINS(scratch.run("posebake convert two.json --person 9 -o one.bvh").err, "has no person \"9\"");
}

TEST_CASE("a visitor's take holds only the frames of the visit, and its file spans the timeline") {
  const KinectTake visit = azure_take(generator::dance(1));
  constexpr int kVisitors = 6;
  constexpr int kFramesApart = 200;
  KinectTake take;
  for (int frame = 0; frame < kVisitors * kFramesApart; ++frame) {
    take.push_back({.microseconds = frame * 100000L / 3});
    if (frame % kFramesApart >= size_of(visit)) continue;
    take.back().bodies = visit[frame % kFramesApart].bodies;
    take.back().bodies[0].id = std::to_string(frame / kFramesApart);
  }
  const Scratch scratch;
  scratch.write("hall.json", azure_json(take));
  Settings settings;
  apply_setting(settings, "input.person", "all");
  const Baked result = bake_bytes(scratch.read("hall.json"), settings);
  REQUIRE(result.takes.size() == kVisitors);
  for (const Take& visitor : result.takes) {
    CHECK(visitor.frames() == size_of(take));
    CHECK(visitor.motion.frames() < kFramesApart);
  }
  scratch.output_of("posebake convert hall.json --person all -o hall.bvh");
  const Played played = play_with_assimp(scratch.read("hall.person-2.bvh"), "bvh", 0.01F);
  REQUIRE(played.size() == take.size());
  const int arrival = 2 * kFramesApart;
  CHECK((played.front().at("LeftHand") - played[arrival].at("LeftHand")).norm() < 0.01F);
  CHECK((played[arrival + 15].at("LeftHand") - played[arrival].at("LeftHand")).norm() > 0.05F);
}

TEST_CASE("the output spans the dump's whole timeline at its own rate") {
  const double fps = GENERATE(5, 15, 30);
  const Motion truth = generator::dance(8, fps);
  KinectTake take = azure_take(truth);
  for (const int frame : {0, 1, 38, 39}) take[frame].bodies.clear();
  take.insert(take.begin() + 20, KinectTake::value_type(take[20]));  // A repeated timestamp,
  take.erase(take.begin() + 10);                                     // a dropped frame,
  std::string text = azure_json(take);
  text.replace(text.find("timestamp_usec", text.find("\"frame_id\":30")), 9,
               "forgotten");  // and a missing one.
  const Baked result = bake_bytes(text);
  const Motion& motion = result.takes.front().motion;
  CHECK(motion.fps == fps);
  REQUIRE(motion.frames() == truth.frames());
  CHECK(motion.hips[0] == motion.hips[2]);
  CHECK(pose_error(bake_bytes(text, preset("raw")).takes.front().motion, truth, 30) < 0.02F);
  CHECK(note_of(result, "repeated_times").count == 1);
  CHECK(note_of(result, "missing_frames").frames.at(0) == Span{10, 11});

  take.back().microseconds *= 1000;
  CHECK_CONTAINS(error_of([&] { baked_kinect(take); }), "the time jumps by");
}

TEST_CASE("a dump with no body says so, and one with no legs converts standing") {
  KinectTake take = azure_take(generator::dance(3), {.pitch_deg = 10});
  const int level = GENERATE(0, 1);
  for (auto& frame : take) {
    for (const int joint : {19, 20, 21, 23, 24, 25})
      frame.bodies[0].level[joint] = level, frame.bodies[0].position[joint].z() -= 400;
  }
  const Baked result = bake_bytes(azure_json(take, true));
  const Motion& motion = result.takes.front().motion;
  CHECK(note_of(result, "no_legs").warning);
  CHECK(worst(motion, [&](int frame) { return std::abs(sole_height(motion, frame)); }) < 0.01F);
  CHECK(worst(motion, [&](int frame) {
          return degrees(
              angle_between(motion.hips[frame] - position_of(motion, frame, Bone::LeftFoot), Vec3::UnitY()));
        }) < 12);

  for (auto& frame : take) frame.bodies.clear();
  CHECK(error_of([&] { baked_kinect(take); }) == "take: holds no body: nobody was tracked in its 90 frames");
}

TEST_CASE("a bystander whose hips are never seen does not cost the performer's take") {
  KinectTake take = azure_take(generator::dance(2));
  for (auto& frame : take) {
    auto other = frame.bodies[0];
    other.id = "9";
    for (Vec3& joint : other.position) joint.x() += 1500;
    other.position[18] = other.position[22] = Vec3::Zero();
    frame.bodies.push_back(other);
  }
  const Baked result = bake_bytes(azure_json(take));
  CHECK(note_of(result, "partial_bodies").count == 1);
  CHECK(worst_pose_error(result.takes.front().motion, generator::dance(2)) < 0.03F);
}

}  // namespace
}  // namespace posebake::test
