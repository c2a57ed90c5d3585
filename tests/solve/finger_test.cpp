#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/camera.hpp"
#include "generator/estimators.hpp"
#include "generator/hands.hpp"
#include "posebake/kinematics/hand_points.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::beside;
using generator::estimated;
using generator::hand_points;
using generator::npy;

const Motion& truth() {
  static const Motion motion = generator::with_busy_fingers(generator::animate(90, [](Poser& pose) {
    stand_still(pose);
    for (const Side side : kSides) pose.arm(side, 60, 20, 0, 70 + 10 * std::sin(2 * pose.time));
  }));
  return motion;
}

Baked with_hands(const Grid<Vec3>& hands, const Settings& settings = {}) {
  return bake_bytes(npy(beside(estimated(truth(), "mediapipe-33"), hands)), settings);
}

/// The largest angle between any finger's bone and its true direction.
float finger_error_deg(const Baked& baked, Span frames = {0, 90}) {
  const Motion& motion = baked.takes.front().motion;
  REQUIRE(motion.skeleton.has_fingers);
  return worst(frames, [&](int frame) {
    const WorldPose ours = world_pose(motion, frame);
    const WorldPose real = world_pose(truth(), frame);
    return worst({kBodyBoneCount, kBoneCount}, [&](int index) {
      const Bone bone = kAllBones[index];
      return degrees(angle_between(Vec3(ours.end_of(motion.skeleton, bone) - ours.position[bone]),
                                   Vec3(real.end_of(truth().skeleton, bone) - real.position[bone])));
    });
  });
}

std::string landmarks(std::span<const Vec3> points) {
  std::vector<std::string> items;
  for (const Vec3& point : points)
    items.push_back(fmt::format(R"({{"x":{},"y":{},"z":{}}})", point.x(), point.y(), point.z()));
  return fmt::format("[{}]", fmt::join(items, ","));
}

TEST_CASE("ten fingers and both wrists follow hands of 21 points, with or without clean-up") {
  for (const char* name : {"auto", "raw"}) {
    const Baked result = with_hands(hand_points(truth()), preset(name));
    CHECK(finger_error_deg(result) < 9);
    CHECK(worst_error_deg(result.takes.front().motion, truth(), Bone::RightHand) < 3);
    CHECK(note_of(result, "exchanged_hands").count == 0);
  }
}

TEST_CASE("exchanged hands are put back, in the body's space and in their own") {
  const bool is_apart = GENERATE(false, true);
  Grid<Vec3> hands = hand_points(truth());
  for (int frame = 0; frame < hands.rows(); ++frame) {
    const std::span<Vec3> row = hands.row(frame);
    for (int point = 2 * kHandPoints - 1; is_apart && point >= 0; --point)
      row[point] = 7 * (row[point] - row[point - point % kHandPoints]);
    if (frame >= 40 && frame < 60) std::rotate(row.begin(), row.begin() + kHandPoints, row.end());
  }
  const Baked result = with_hands(hands);
  CHECK(note_of(result, "exchanged_hands").frames == std::vector<Span>{{40, 60}});
  CHECK(finger_error_deg(result) < 9);
}

TEST_CASE("a lost hand is bridged, and one that is distrusted relaxes") {
  Grid<Vec3> hands = hand_points(truth());
  for (int frame = 40; frame < 46; ++frame)
    std::ranges::fill(hands.row(frame).first(kHandPoints), Vec3::Constant(std::nanf("")));
  CHECK(finger_error_deg(with_hands(hands), {40, 46}) < 25);
  const Motion relaxed = with_hands(hands, settings_with({"input.distrust=left-hand"})).takes.front().motion;
  CHECK(angle_between(relaxed.rotation(70, Bone::LeftRingIntermediate),
                      finger_turn(Bone::LeftRingIntermediate, 0)) < 0.001F);
}

TEST_CASE("Holistic's hands in the picture are joined to its body") {
  const generator::VideoCamera camera{.pitch_deg = 0};
  const generator::Landmarks body = generator::filmed(truth(), camera);
  const Grid<Vec3> hands = hand_points(truth());
  const float focal = 0.5F / std::tan(radians(camera.fov_deg) / 2);
  std::string text;
  for (int frame = 0; frame < hands.rows(); ++frame) {
    std::vector<Vec3> seen;
    for (int point = 0; point < hands.columns(); ++point) {
      const Vec3 from = hands(frame, point) - camera.place;
      const Vec3 wrist = hands(frame, point / kHandPoints * kHandPoints) - camera.place;
      seen.emplace_back(0.5F - focal * from.x() / from.z(), 0.5F + focal * 16 / 9 * from.y() / from.z(),
                        focal * (from - wrist).dot(wrist.normalized()) / -wrist.z());
    }
    text += fmt::format(
        R"({{"pose_landmarks":{},"pose_world_landmarks":{},"left_hand_landmarks":{},"right_hand_landmarks":{}}})"
        "\n",
        landmarks(body.image.row(frame)), landmarks(body.world.row(frame)),
        frame == 0 ? "null" : landmarks(std::span(seen).first(kHandPoints)),
        landmarks(std::span(seen).last(kHandPoints)));
  }
  CHECK(finger_error_deg(bake_bytes(text), {5, 90}) < 11);
}

TEST_CASE("whatever the points, a finger's outer joints are hinges within their range") {
  generator::Random random(1);
  for (int round = 0; round < 300; ++round) {
    HandPoints points;
    for (Vec3& point : points) point = random.rotation() * Vec3::UnitX();
    const auto turns = finger_turns(points, random.rotation(), Side::Left, 1 + round % 4)
                           .value_or(std::array{Quat(0, 1, 0, 0), Quat(0, 1, 0, 0), Quat(0, 1, 0, 0)});
    for (const Quat& turn : std::span(turns).subspan(1)) {
      CHECK(turn.vec().head<2>().norm() < 1e-6F);
      CHECK_NEAR(degrees(twist_angle(turn, -Vec3::UnitZ())), 50, 65.01);
    }
  }
}

}  // namespace
}  // namespace posebake::test
