#include "posebake/kinematics/limbs.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::pos_txt;
using generator::track;

TEST_CASE("ankles stand still while every joint wobbles in depth") {
  PointTracks tracks = track(animate(180, stand_still));
  generator::Random random(1);
  const bool together = GENERATE(true, false);
  for (const Point point : tracks.list()) {
    const float phase = together ? 0 : random.uniform(0, 2 * kPi);
    for (int frame = 0; frame < 180; ++frame)
      tracks.at(frame, point).z() += 0.05F * std::sin(kPi * static_cast<float>(frame) / 30 + phase);
  }
  if (GENERATE(true, false)) generator::centre(tracks, Vec3::UnitZ());
  const Motion motion = baked(tracks);
  for (const Bone foot : {Bone::LeftFoot, Bone::RightFoot}) {
    CHECK(worst(motion, [&](int frame) {
            return ground_length(position_of(motion, frame, foot) - position_of(motion, 0, foot));
          }) < 0.002F);
    // A heel may rise a little where its knee would otherwise snap, and then the ball stays on the floor.
    CHECK(worst(motion, [&](int frame) { return position_of(motion, frame, foot).y(); }) < 0.095F);
    CHECK(worst(motion, [&](int frame) { return std::abs(position_of(motion, frame, *next_of(foot)).y()); }) <
          0.002F);
  }
}

TEST_CASE("a take 500 mm above zero that starts in a crouch has its soles on the floor") {
  const Motion truth = animate(90, [](Poser& pose) {
    pose.hips().y() = 0.45F + 0.42F * ease(0.5F, 2, pose.time);
    for (const Side side : kSides) pose.stand(side, {0.11F * outwards(side), 0.075F, 0.05F});
  });
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, GENERATE(0.0F, 0.008F), 1);
  for (int frame = 0; frame < 90; ++frame) tracks.shift(frame, {0, 0.5F, 0});
  const Motion motion = baked(tracks);
  CHECK(worst(motion, [&](int frame) { return std::abs(sole_height(motion, frame)); }) < 0.002F);
  CHECK_NEAR(motion.hips[0].y(), 0.45, 0.02);
}

TEST_CASE("a walk that is pitched by 13 degrees is levelled, and the angle is reported") {
  const Motion truth = generator::walk({{0, 0, 0}, {0, 0, 2}, {2, 0, 2}, {2, 0, 0}, {0, 0, 0}});
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, GENERATE(0.0F, 0.008F), 1);
  const Quat pitch = turn_about(Vec3::UnitX(), radians(GENERATE(13.0F, -13.0F)));
  generator::for_each_value(tracks.position, [&](Vec3& point) { point = pitch * point; });
  const Baked result = bake_bytes(pos_txt(tracks));
  const Motion& motion = result.takes.front().motion;
  CHECK_NEAR(note_of(result, "levelled").figures.at(0).second, 13, 0.5);
  CHECK(worst(motion, [&](int frame) { return std::abs(motion.hips[frame].y() - truth.hips[frame].y()); }) <
        0.03F);
}

TEST_CASE("a walk whose pelvis was subtracted gets its travel back") {
  const Vec3 goal = GENERATE(Vec3(0, 0, 3), Vec3(3, 0, 0), Vec3(-2, 0, -2.2F));
  PointTracks tracks = track(generator::walk({Vec3::Zero(), goal}));
  const float shake = GENERATE(0.0F, 0.005F);
  generator::add_shake(tracks, shake, 1);
  generator::centre(tracks, GENERATE(Vec3(1, 1, 1), Vec3(0, 0, 1)));
  const Motion motion = baked(tracks);
  CAPTURE(goal.x(), shake);
  CHECK((motion.hips.back() - motion.hips.front() - goal).norm() < (shake > 0 ? 0.3F : 0.1F));
}

TEST_CASE("a jump survives, even where the source has no height") {
  const Motion truth = generator::dance();
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.005F, 1);
  const bool centred = GENERATE(false, true);
  if (centred) generator::centre(tracks, Vec3::Ones());
  const Motion motion = baked(tracks);
  const auto peak = [](const Motion& of) { return worst(of, [&](int frame) { return of.hips[frame].y(); }); };
  CHECK_NEAR(peak(motion), peak(truth), centred ? 0.1 : 0.02);
}

TEST_CASE("a bow, a handstand and a floor move survive") {
  const float pitch = GENERATE(0.0F, 180.0F, -89.0F);
  const Motion truth = animate(150, [&](Poser& pose) {
    if (pitch == 0) {
      stand_still(pose);
      pose.turn(Bone::Spine, Vec3::UnitX(), 35 * ease(0.8F, 1.5F, pose.time))
          .turn(Bone::Chest, Vec3::UnitX(), 25 * ease(0.8F, 1.5F, pose.time));
      return;
    }
    pose.turn(Bone::Hips, Vec3::UnitX(), pitch).hips().y() = pitch > 90 ? 1.01F : 0.08F;
    for (const Side side : kSides) pose.arm(side, pitch > 90 ? -90 : 0, 0, 0, 0);
  });
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.004F, 1);
  const Motion motion = baked(tracks);
  CAPTURE(pitch);
  CHECK(worst_pose_error(motion, truth) < 0.06F);
  CHECK_NEAR(motion.hips[100].y(), truth.hips[100].y(), 0.04);
}

TEST_CASE("on a noisy dance planted feet stand still, on the floor, and knees do not pop") {
  const Motion truth = generator::dance();
  PointTracks tracks = track(truth);
  generator::add_video_faults(tracks, GENERATE(1U, 2U, 3U));
  const Motion motion = baked(tracks);
  CHECK(measure_quality(motion, truth.contacts).slide_cm_per_s.value() < 4);
  CHECK(measure_quality(motion, motion.contacts).slide_cm_per_s.value() < 0.05);
  CHECK(worst(motion, [&](int frame) { return -sole_height(motion, frame); }) < 0.0005F);
  CHECK(largest_step_deg(motion, Bone::LeftLowerLeg) < 25);
}

TEST_CASE("a stride at full reach does not snap the knee") {
  const Motion truth = animate(120, [](Poser& pose) {
    pose.hips() = {0, 0.893F - 0.02F * square(std::sin(3 * pose.time)), 0.15F * std::sin(3 * pose.time)};
    for (const Side side : kSides) pose.stand(side, {0.1F * outwards(side), 0.075F, 0});
  });
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.01F, GENERATE(1U, 2U));
  const Motion motion = baked(tracks);
  CHECK(worst({1, 120}, [&](int frame) {
          return degrees(angle_between(motion.rotation(frame - 1, Bone::LeftLowerLeg),
                                       motion.rotation(frame, Bone::LeftLowerLeg)));
        }) < 5);
}

}  // namespace
}  // namespace posebake::test
