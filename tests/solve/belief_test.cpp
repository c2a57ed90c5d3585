// Each bone is believed as far as its points deserve.
#include "generator/camera.hpp"
#include "generator/estimators.hpp"
#include "posebake/core/built_in.hpp"
#include "posebake/formats/joints/layout.hpp"
#include "posebake/formats/joints/tracker.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

float mean_over(const Motion& motion, const std::function<float(int)>& value) {
  float sum = 0;
  for (int frame = 0; frame < motion.frames(); ++frame) sum += value(frame);
  return sum / static_cast<float>(motion.frames());
}

/// Degrees by which the foot points outwards, on average.
float toe_out_deg(const Motion& motion, Side side) {
  return mean_over(motion, [&](int frame) {
    const Vec3 ahead = rotation_of(motion, frame, on(side, Bone::LeftFoot)) * Vec3::UnitZ();
    return degrees(std::atan2(outwards(side) * ahead.x(), ahead.z()));
  });
}

TEST_CASE("an unseen foot follows an exact knee, and keeps near the pelvis's heading under a doubtful one") {
  PointTracks tracks = generator::track(generator::animate(120, [](Poser& pose) {
    pose.hang_arms();
    for (const Side side : kSides) {
      pose.turn(on(side, Bone::LeftUpperLeg), Vec3::UnitY(), -35 * outwards(side))
          .turn(on(side, Bone::LeftUpperLeg), Vec3::UnitX(), -25)
          .turn(on(side, Bone::LeftLowerLeg), Vec3::UnitX(), 50);
    }
  }));
  CHECK_NEAR(toe_out_deg(baked(tracks), Side::Left), -35, 2);
  generator::add_slow_error(tracks, {0.015F, 0.015F, 0.03F}, 1);
  for (const Side side : kSides) CHECK_NEAR(toe_out_deg(baked(tracks), side), -3, 10);
}

TEST_CASE("an unseen wrist trails a moving forearm a little, and is straight at rest and under raw") {
  const PointTracks tracks = generator::track(generator::animate(60, [](Poser& pose) {
    stand_still(pose), pose.arm(Side::Left, 70 * ease(0, 0.5F, pose.time), 0, 0, 30);
  }));
  const auto bend_deg = [](const Motion& of, int frame) {
    return degrees(angle_of(of.rotation(frame, Bone::LeftHand)));
  };
  const Motion motion = baked(tracks);
  CHECK_NEAR(bend_deg(motion, 9), 6, 3);
  const auto drop = [&](Bone bone) { return -(rotation_of(motion, 9, bone) * Vec3::UnitX()).y(); };
  CHECK(drop(Bone::LeftHand) < drop(Bone::LeftLowerArm));
  CHECK(bend_deg(motion, 59) < 0.1F);
  CHECK(bend_deg(baked(tracks, preset("raw")), 9) < 0.1F);
}

TEST_CASE("three points of a hand count in full where they are exact, and by the tracker's share where not") {
  const Motion truth = generator::animate(
      90, [](Poser& pose) { stand_still(pose), pose.turn(Bone::LeftHand, Vec3::UnitZ(), 50); });
  const auto wrist_deg = [&](float depth_error) {
    generator::Landmarks seen = generator::filmed(truth, {.depth_error = depth_error});
    seen.image = {};
    const Motion motion = read_back(generator::mediapipe_json(seen));
    return mean_over(motion, [&](int frame) {
      return degrees(twist_angle(motion.rotation(frame, Bone::LeftHand), Vec3::UnitZ()));
    });
  };
  CHECK_NEAR(wrist_deg(0), 50, 8);
  CHECK_NEAR(wrist_deg(0.06F), 50 * built_in_tracker("video").hands, 5);
}

TEST_CASE("someone whose eyes and ears are seen can look down for a whole take") {
  const float pitch_deg = GENERATE(0.0F, 30.0F, -20.0F);
  const Motion truth = generator::animate(
      30, [&](Poser& pose) { stand_still(pose), pose.turn(Bone::Head, Vec3::UnitX(), pitch_deg); });
  const Motion motion = read_back(generator::npy(generator::estimated(truth, "coco-17")));
  CHECK(worst_error_deg(motion, truth, Bone::Head) < 5);
}

TEST_CASE(
    "MediaPipe's world landmarks, whose face is tipped back, come out as level as its image landmarks") {
  const Motion truth = generator::animate(
      30, [](Poser& pose) { stand_still(pose), pose.turn(Bone::Head, Vec3::UnitX(), -17); });
  generator::Landmarks seen = generator::filmed(truth, {.place = {0, 0.9F, 4}, .pitch_deg = 0});
  seen.image = {};
  CHECK(degrees(angle_of(rotation_of(read_back(generator::mediapipe_json(seen)), 15, Bone::Head))) < 3);
}

TEST_CASE("legs that are made up below the picture stand apart, with the toes out") {
  const Motion truth = generator::animate(60, [](Poser& pose) { stand_still(pose), pose.hang_arms(); });
  generator::Landmarks seen =
      generator::filmed(truth, {.place = {0, 0.9F, 4}, .pitch_deg = 0, .depth_error = 0.03F});
  seen.image = {};
  for (int frame = 0; frame < truth.frames(); ++frame) {
    for (int joint = 25; joint < 33; ++joint) {
      const bool is_knee = joint < 27;
      seen.world(frame, joint).x() *= is_knee ? 0.1F : 1;
      seen.world(frame, joint).z() -= is_knee ? 0.1F : 0;
      seen.visibility(frame, joint) = is_knee ? 0.2F : 0.01F;
    }
  }
  const Motion motion = read_back(generator::mediapipe_json(seen));
  for (const Side side : kSides) CHECK_NEAR(toe_out_deg(motion, side), 5, 8);
  CHECK((position_of(motion, 30, Bone::LeftFoot) - position_of(motion, 30, Bone::RightFoot)).x() > 0.2F);
  CHECK(worst(motion, [&](int frame) { return std::abs(sole_height(motion, frame)); }) < 0.005F);
}

TEST_CASE("a layout changes its tracker's model, and a wrong value is named") {
  const auto layout = [](const std::string& tracker) {
    return parse_layout(R"({"depth_camera": true, "tracker": )" + tracker +
                            R"(, "joints": [{"point": "LeftHip"}, {"point": "RightHip"},
                                {"point": "LeftShoulder"}, {"point": "RightShoulder"}]})",
                        "mine.json");
  };
  const TrackerModel model = layout(R"({"shake_mm": 8, "cuts": true})").tracker;
  CHECK_NEAR(model.least_shake, 0.008, 1e-6);
  CHECK(model.has_cuts);
  CHECK(model.turns_round);
  CHECK_CONTAINS(error_of([&] { layout(R"({"hands": 2})"); }),
                 R"(mine.json: the tracker's "hands" must be a number from 0 to 1)");
  CHECK_CONTAINS(error_of([&] { layout(R"({"cuts": 1})"); }), "must be true or false");
  CHECK_CONTAINS(error_of([&] { layout(R"({"noise": 1})"); }),
                 R"(unknown key "noise" of the tracker; use shake_mm)");
  CHECK_CONTAINS(error_of([&] { layout("3"); }), "must be an object");
  for (const BuiltInFile& file : built_in_files("trackers")) CHECK_NOTHROW(built_in_tracker(file.stem()));
}

TEST_CASE("a precision is lowest along the ray to the body, and zero for a point that was not seen") {
  Observations seen{.points = generator::track(generator::animate(1, stand_still))};
  const Vec3 ray = Vec3(1, 0, 2).normalized();
  seen.error.sight = {shortest_turn(Vec3::UnitZ(), ray).toRotationMatrix()};
  seen.error.noise.fill({0.01F, 0.01F, 0.05F});
  const Mat3 precision = seen.precision(0, Point::LeftKnee);
  CHECK((precision * ray).isApprox(400 * ray, 1e-3F));
  CHECK_NEAR(precision(1, 1), 10000, 1);
  seen.points.confidence_at(0, Point::LeftKnee) = 0;
  CHECK(seen.precision(0, Point::LeftKnee).isZero());
}

}  // namespace
}  // namespace posebake::test
