#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/estimators.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::npy;
using generator::npz;
using Index = std::vector<int>;

constexpr int kFrames = 20;

/// The left forearm twists, the right knee bends, and the first joint of the left little finger curls.
/// `joints` is 52 or 55, or fewer for no hands.
Vec3 turn_of(int frame, int joint, int joints, const Quat& axes = Quat::Identity()) {
  const float share = static_cast<float>(frame) / kFrames;
  if (joint == 0) return rotation_vector(axes * turn_about(Vec3::UnitY(), 0.5F));
  if (joint == 18) return {share, 0, 0};
  if (joint == 5) return {share / 2, 0, 0};
  return joints >= 52 && joint == joints - 24 ? Vec3(0, 0, -share) : Vec3::Zero();
}

std::string turns(int first, int count, int joints, const Quat& axes = Quat::Identity()) {
  return npy({kFrames, 3 * count},
             [&](const Index& at) { return turn_of(at[0], first + at[1] / 3, joints, axes)[at[1] % 3]; });
}

std::string matrices(int first, int count) {
  return npy({kFrames, count, 3, 3}, [&](const Index& at) {
    return from_rotation_vector(turn_of(at[0], first + at[1], 24)).toRotationMatrix()(at[2], at[3]);
  });
}

std::string path(const Quat& axes = Quat::Identity()) {
  return npy({kFrames, 3}, [&](const Index& at) {
    return (axes * Vec3(0.01F * static_cast<float>(at[0]), 1.4F, 0))[at[1]];
  });
}

std::string list_of(int frame, int count) {
  std::vector<float> numbers;
  numbers.reserve(std::size_t{3} * count);
  for (int number = 0; number < 3 * count; ++number)
    numbers.push_back(turn_of(frame, number / 3, 24)[number % 3]);
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

Motion checked_smpl(const std::string& bytes, const Settings& settings = preset("raw")) {
  const Baked result = bake_bytes(bytes, settings);
  const Motion& motion = result.takes.front().motion;
  REQUIRE(result.source.format == "smpl");
  REQUIRE(motion.frames() == kFrames);
  CHECK(angle_between(motion.rotation(10, Bone::Hips), turn_about(Vec3::UnitY(), 0.5F)) < 0.001F);
  CHECK_NEAR(twist_angle(
                 rotation_of(motion, 10, Bone::LeftHand) * rotation_of(motion, 0, Bone::LeftHand).conjugate(),
                 motion.rotation(0, Bone::Hips) * Vec3::UnitX()),
             0.5, 0.01);
  CHECK_NEAR(angle_between(motion.rotation(10, Bone::RightLowerLeg), motion.rotation(0, Bone::RightLowerLeg)),
             0.25, 0.001);
  CHECK((motion.hips[10] - motion.hips[0] - Vec3(0.1F, 0, 0)).norm() < 0.002F);
  CHECK_NEAR(sole_height(motion, 0), 0, 0.03);
  return motion;
}

TEST_CASE("AMASS keeps its twist, its fingers and its rate, with any axis up") {
  const int joints = GENERATE(52, 55);
  const Quat axes = turn_about(Vec3::UnitX(), GENERATE(0.0F, kPi / 2, kPi));
  const Motion motion =
      checked_smpl(npz({{"poses.npy", turns(0, joints, joints, axes)},
                        {"trans.npy", path(axes)},
                        {"mocap_frame_rate.npy", npy({1}, [](const Index&) { return 60; })}},
                       true));
  CHECK(motion.fps == 60);
  CHECK_NEAR(angle_of(motion.rotation(10, Bone::LeftLittleProximal)), 0.5, 0.001);
  CHECK(angle_of(motion.rotation(10, Bone::LeftRingProximal)) == 0);
}

TEST_CASE("parameters in parts, as matrices, and beside those of the camera") {
  CHECK(!checked_smpl(npz({{"global_orient.npy", turns(0, 1, 24)},
                           {"body_pose.npy", turns(1, 21, 24)},
                           {"transl.npy", path()}},
                          false))
             .skeleton.has_fingers);
  checked_smpl(npz(
      {{"global_orient.npy", matrices(0, 1)}, {"body_pose.npy", matrices(1, 23)}, {"cam_trans.npy", path()}},
      false));
  const Quat camera = turn_about(Vec3::UnitX(), 2);
  checked_smpl(npz({{"pose.npy", turns(0, 24, 24, camera)},
                    {"trans.npy", path(camera)},
                    {"pose_world.npy", turns(0, 24, 24)},
                    {"trans_world.npy", path()}},
                   false));
  checked_smpl(npz({{"bodyPose.npy", turns(0, 22, 22)}, {"bodyTranslation.npy", path()}}, false));
}

TEST_CASE("JSON holds whole arrays, or frames of people, and a frame of NaN is bridged") {
  std::vector<std::string> poses;
  std::vector<std::string> places;
  std::vector<std::string> frames;
  for (int frame = 0; frame < kFrames; ++frame) {
    poses.push_back(list_of(frame, 24));
    places.push_back(frame == 10 ? "[NaN,0,0]" : fmt::format("[{},1.4,0]", 0.01 * frame));
    frames.push_back(fmt::format(
        R"([{{"id":0,"poses":[{0}],"trans":[[2,1.4,0]]}},{{"id":4,"poses":[{0}],"trans":[{1}]}}])",
        poses.back(), places.back()));
  }
  const std::string whole =
      fmt::format(R"({{"poses":[{}],"trans":[{}]}})", fmt::join(poses, ","), fmt::join(places, ","));
  checked_smpl(whole);
  CHECK(note_of(bake_bytes(whole), "missing_frames").frames == std::vector<Span>{{10, 11}});
  const std::string people = fmt::format("[{}]", fmt::join(frames, ","));
  checked_smpl(people, settings_with({"input.clip=person 4"}, "raw"));
  checked_smpl(people, settings_with({"input.person=4"}, "raw"));
  CHECK(note_of(bake_bytes(people), "others_left_out").count == 1);
  CHECK(bake_bytes(people, settings_with({"input.person=all"})).takes.size() == 2);
}

TEST_CASE("feet are planted on parameters") {
  const std::string sliding =
      npz({{"poses.npy", npy({60, 72}, [](const Index&) { return 0; })},
           {"trans.npy", npy({60, 3}, [](const Index& at) { return at[1] == 0 ? 0.0004 * at[0] : 1; })}},
          false);
  const Motion motion = bake_bytes(sliding).takes.front().motion;
  CHECK((position_of(motion, 59, Bone::LeftFoot) - position_of(motion, 0, Bone::LeftFoot)).norm() < 0.001F);
}

/// The generator's walk as SMPL's `poses`, without the frames in `lost`.
std::string walking_poses(const Motion& walk, Span lost = {}) {
  using enum Bone;
  constexpr std::array kOrder{Hips,          LeftUpperLeg, RightUpperLeg, Spine,        LeftLowerLeg,
                              RightLowerLeg, Chest,        LeftFoot,      RightFoot,    UpperChest,
                              LeftToes,      RightToes,    Neck,          LeftShoulder, RightShoulder,
                              Head,          LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm,
                              LeftHand,      RightHand};
  return npy({walk.frames() - lost.length(), 3 * size_of(kOrder)}, [&](const Index& at) {
    return rotation_vector(
        walk.rotation(at[0] + (at[0] >= lost.begin ? lost.length() : 0), kOrder[at[1] / 3]))[at[1] % 3];
  });
}

std::string walking_path(const Motion& walk, float creep_per_frame) {
  return npy({walk.frames(), 3}, [&](const Index& at) {
    return walk.hips[at[0]][at[1]] + (at[1] == 1 ? creep_per_frame * static_cast<float>(at[0]) : 0);
  });
}

const Motion& straight_walk() {
  static const Motion motion = generator::walk({Vec3::Zero(), {0, 0, 4}});
  return motion;
}

TEST_CASE("parameters without a translation travel by their feet, and lost frames are bridged") {
  const Motion& walk = straight_walk();
  const Span lost{60, 66};
  const std::string numbers = npy({walk.frames() - lost.length()}, [&](const Index& at) {
    return 500 + at[0] + (at[0] >= lost.begin ? lost.length() : 0);
  });
  const Baked result =
      bake_bytes(npz({{"body_pose.npy", walking_poses(walk, lost)}, {"frame_ids.npy", numbers}}, false));
  const Motion& motion = result.takes.front().motion;
  REQUIRE(motion.frames() == walk.frames());
  CHECK(note_of(result, "missing_frames").frames == std::vector<Span>{lost});
  CHECK_NEAR((motion.hips.back() - motion.hips.front()).z(), 4, 0.5);
  CHECK(worst_pose_error(motion, walk) < 0.15F);

  const std::string unordered = npy({walk.frames()}, [](const Index& at) { return at[0] % 9; });
  CHECK_CONTAINS(
      error_of([&] {
        bake_bytes(npz({{"body_pose.npy", walking_poses(walk)}, {"frame_ids.npy", unordered}}, false));
      }),
      R"("frame_ids" must rise, but its entry 9 is 0)");
}

TEST_CASE("parameters whose height creeps upwards keep their feet on the floor") {
  const Motion& walk = straight_walk();
  // Scripts that convert a tracker's result give it AMASS's keys.
  const std::string rate = GENERATE("fps.npy", "mocap_framerate.npy");
  const Motion motion = read_back(npz({{"body_pose.npy", walking_poses(walk)},
                                       {"transl.npy", walking_path(walk, 0.001F)},
                                       {rate, npy({1}, [](const Index&) { return 30; })}},
                                      false));
  CHECK(worst(motion, [&](int frame) { return std::abs(sole_height(motion, frame)); }) < 0.025F);
}

TEST_CASE("--distrust bridges an arm of the parameters") {
  Motion wrong = straight_walk();
  for (int frame = 60; frame < 72; ++frame)
    wrong.rotation(frame, Bone::RightUpperArm) *=
        turn_about(Vec3::UnitZ(), -2 * std::sin(kPi * static_cast<float>(frame - 59) / 13));
  const std::string bytes =
      npz({{"body_pose.npy", walking_poses(wrong)}, {"transl.npy", walking_path(wrong, 0)}}, false);
  CHECK(worst_error_deg(read_back(bytes), straight_walk(), Bone::RightUpperArm) > 60);
  const Baked mended = bake_bytes(bytes, settings_with({"input.distrust=right-arm@60:71"}));
  CHECK(worst_error_deg(mended.takes.front().motion, straight_walk(), Bone::RightUpperArm) < 20);
  CHECK(note_of(mended, "unused_settings").count == 0);
}

TEST_CASE("what cannot be read says what it is, and what to do") {
  const auto refusal = [](const std::string& bytes) { return error_of([&] { bake_bytes(bytes); }); };
  CHECK_CONTAINS(refusal(turns(0, 24, 24)), "--from smpl");
  CHECK(bake_bytes(turns(0, 24, 24), settings_with({"input.format=smpl"})).source.frames == kFrames);
  CHECK_CONTAINS(refusal(npz({{"poses.npy", turns(0, 24, 24)},
                              {"trans.npy", npy({5, 3}, [](const Index&) { return 0; })}},
                             false)),
                 R"("trans" has 15 numbers, and its pose has 20 frames)");
}

}  // namespace
}  // namespace posebake::test
