#include "posebake/kinematics/limbs.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::track;

TEST_CASE("an exact T-pose has every rotation near zero") {
  const int frames = GENERATE(1, 2, 30);
  const Motion motion = baked(track(animate(frames, [](Poser&) {})), preset(GENERATE("auto", "raw")));
  for (const std::vector<Quat>& turns : motion.rotation) CHECK(degrees(angle_of(turns.back())) < 0.2F);
  CHECK_NEAR(sole_height(motion, 0), 0, 1e-4);
}

TEST_CASE("the clean dance's true rotations come back") {
  const Motion truth = generator::dance();
  const Motion motion = baked(track(truth), preset(GENERATE("auto", "raw")));
  CHECK(worst_pose_error(motion, truth) < 0.008F);
  for (const Limb& limb : kLimbs) {
    CHECK(worst_error_deg(motion, truth, limb.upper()) <
          (limb.is_leg ? 2 : 6));  // Elbows pass through straight.
    CHECK(worst_error_deg(motion, truth, limb.lower()) < (limb.is_leg ? 2 : 6));
  }
  for (const Bone bone : {Bone::Hips, Bone::Spine, Bone::Chest, Bone::UpperChest})
    CHECK(worst_error_deg(motion, truth, bone) < 4);
  CHECK(worst_error_deg(motion, truth, Bone::Head) < 8);
}

TEST_CASE("any pose in human range is solved exactly, with knees and elbows as hinges") {
  generator::Random random(GENERATE(range(1U, 21U)));
  const Motion truth = animate(1, [&](Poser& pose) {
    pose.turn(Bone::Hips, Vec3::UnitY(), random.uniform(-180, 180))
        .turn(Bone::Hips, Vec3::UnitX(), random.uniform(-90, 90));
    for (const Limb& limb : kLimbs) {
      const Vec3 axis = random.direction();
      pose.turn(limb.upper(), axis, random.uniform(0, 70))
          .turn(limb.lower(), limb.hinge(), random.uniform(30, 150));
    }
  });
  const Motion motion = baked(track(truth), preset("raw"));
  for (const Limb& limb : kLimbs) {
    CHECK(worst_error_deg(motion, truth, limb.upper()) < 0.2F);
    CHECK(motion.rotation(0, limb.lower()).vec().cross(limb.hinge()).norm() < 1e-4F);
  }
}

TEST_CASE("bone lengths are symmetric and ignore outliers") {
  PointTracks tracks = track(generator::dance(3));
  for (int frame = 0; frame < tracks.frames(); frame += 4) tracks.at(frame, Point::LeftWrist).y() += 1;
  const Skeleton skeleton = baked(tracks, preset("raw")).skeleton;
  CHECK_NEAR(skeleton.offset[Bone::LeftHand].x(), 0.25, 1e-4);
  CHECK(skeleton.offset[Bone::RightHand] == -skeleton.offset[Bone::LeftHand]);
}

TEST_CASE("roll does not jump while an elbow is straight") {
  const Motion truth = animate(70, [](Poser& pose) {
    pose.arm(Side::Left, 30, 20, 50, 60 * ease(5, 25, std::abs(static_cast<float>(pose.frame) - 35)));
  });
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.005F, GENERATE(1U, 2U, 3U));
  const Motion motion = baked(tracks, preset(GENERATE("auto", "raw")));
  CHECK(largest_step_deg(motion, Bone::LeftUpperArm) < 12);
  CHECK(worst_error_deg(motion, truth, Bone::LeftUpperArm) < 16);
}

TEST_CASE("a punch and a kick along the forward axis, and a side split, are steady") {
  const bool split = GENERATE(false, true);
  const Motion truth = animate(60, [&](Poser& pose) {
    const float out = 90 * ease(0, 40, static_cast<float>(pose.frame));
    pose.arm(Side::Left, 0, out, 0, 0);
    pose.turn(Bone::RightUpperLeg, split ? Vec3::UnitZ() : Vec3::UnitX(), -out);
    if (split)
      pose.turn(Bone::LeftUpperLeg, Vec3::UnitZ(), out).hips().y() = 0.075F + 0.82F * std::cos(radians(out));
  });
  const Motion motion = baked(track(truth));
  REQUIRE(is_finite(motion));
  CHECK(worst_pose_error(motion, truth) < 0.03F);
  for (const Limb& limb : kLimbs) CHECK(largest_step_deg(motion, limb.upper()) < 5);
}

TEST_CASE("the head is level whether entry 10 is the crown or between the ears") {
  PointTracks tracks = track(animate(20, stand_still));
  for (int frame = 0; frame < 20; ++frame)
    tracks.at(frame, Point::Crown) = tracks.at(frame, Point::Nose) + Vec3(0, 0.02F, -0.09F);
  CHECK(degrees(angle_of(rotation_of(baked(tracks), 10, Bone::Head))) < 0.5F);
}

TEST_CASE("joints are held in human range, and the frames are reported") {
  const Motion truth = animate(30, [](Poser& pose) {
    stand_still(pose);
    pose.turn(Bone::LeftUpperLeg, Vec3::UnitX(), -40).turn(Bone::LeftLowerLeg, Vec3::UnitX(), -75);
    pose.turn(Bone::Chest, Vec3::UnitY(), 100);
  });
  const Baked result = bake_bytes(generator::pos_txt(track(truth)), settings_with({"sides.enabled=false"}));
  const Motion& motion = result.takes.front().motion;
  CHECK(twist_angle(motion.rotation(15, Bone::LeftLowerLeg), Vec3::UnitX()) >= 0);
  CHECK(degrees(std::abs(twist_angle(motion.rotation(15, Bone::LeftUpperLeg), Vec3::UnitY()))) < 20);
  CHECK(degrees(angle_between(rotation_of(motion, 15, Bone::Hips),
                              rotation_of(motion, 15, Bone::UpperChest))) < 81);
  CHECK(note_of(result, "joint_limits").count == 30);
}

TEST_CASE("an arm that a fault in depth takes through the body does not flip") {
  const Motion truth = animate(60, [](Poser& pose) {
    stand_still(pose);
    pose.arm(Side::Left, 0, 199, 0, 0);
    pose.turn(Bone::LeftUpperArm, Vec3::UnitZ(), 2 * static_cast<float>(pose.frame - 30))
        .turn(Bone::LeftUpperArm, Vec3::UnitY(), 2);
  });
  CHECK(largest_step_deg(baked(track(truth), settings_with({"sides.enabled=false"})), Bone::LeftUpperArm) <
        25);
}

TEST_CASE("shoulders that seem to twist right round do not flip the trunk") {
  const Motion truth = animate(90, [](Poser& pose) {
    stand_still(pose);
    pose.turn(Bone::Chest, Vec3::UnitY(), 360 * ease(1, 2, pose.time));
  });
  CHECK(largest_step_deg(baked(track(truth), settings_with({"sides.enabled=false"})), Bone::UpperChest) < 25);
}

TEST_CASE("a fast roll that was seen clearly is not capped") {
  const Motion truth =
      animate(40, [](Poser& pose) { pose.arm(Side::Left, 0, 0, pose.frame < 20 ? -30 : 30, 90); });
  CHECK(largest_step_deg(baked(track(truth)), Bone::LeftUpperArm) > 50);
}

TEST_CASE("a rising heel rolls the foot over its ball, with the toes flat") {
  const Motion motion = baked(track(animate(90, [](Poser& pose) {
    const float lift = 0.05F * ease(1, 2, pose.time);
    pose.hips().y() = 0.87F + lift;
    for (const Side side : kSides) pose.stand(side, {0.11F * outwards(side), 0.075F + lift, lift});
  })));
  CHECK(worst(motion, [&](int frame) { return std::abs(position_of(motion, frame, Bone::LeftToes).y()); }) <
        0.001F);
  CHECK_NEAR(degrees(twist_angle(rotation_of(motion, 89, Bone::LeftFoot), Vec3::UnitX())), 26.4, 1);
  CHECK(degrees(angle_of(rotation_of(motion, 89, Bone::LeftToes))) < 0.5F);
}

// Worked by hand. Seen from Unity the figure's forward is +Z. A T-pose's left arm runs along -X there, so
// look(p[bone] - p[child]) has Z = +X and X = forward x Z = +Y. Lowered, it has Z = +Y and X = -X. The
// second times the inverse of the first takes +X to +Y: a quarter turn about Unity's +Z, which is our -Z.
TEST_CASE("the classic preset gives the values worked out by hand") {
  const Motion truth = animate(1, [](Poser& pose) {
    pose.hips() += Vec3(0.2F, 0, 0.3F);
    pose.arm(Side::Left, 90, 0, 0, 0);
    pose.turn(Bone::RightUpperLeg, Vec3::UnitX(), -30).turn(Bone::RightLowerLeg, Vec3::UnitX(), 60);
  });
  PointTracks tracks = track(truth);
  tracks.at(0, Point::Crown).z() = 0.3F;
  const Motion motion = baked(tracks, preset("classic"));
  const auto is_turned = [&](Bone bone, const Vec3& axis, float angle) {
    return degrees(angle_between(rotation_of(motion, 0, bone), turn_about(axis, radians(angle)))) < 0.05F;
  };
  CHECK(motion.hips[0].isApprox(Vec3(0.2F, 0.945F, 0.3F), 1e-5F));
  CHECK(is_turned(Bone::Hips, Vec3::UnitY(), 0));
  CHECK(is_turned(Bone::LeftUpperArm, Vec3::UnitZ(), -90));
  CHECK(is_turned(Bone::LeftHand, Vec3::UnitZ(), -90));
  CHECK(is_turned(Bone::RightUpperLeg, Vec3::UnitX(), -30));
  CHECK(is_turned(Bone::RightFoot, Vec3::UnitX(), 30));
  CHECK(is_turned(Bone::Neck, Vec3::UnitX(), -15));
}

TEST_CASE("the classic preset turns the hips by the triangle's normal, and has settings") {
  const PointTracks tracks = track(animate(1, [](Poser& pose) { pose.turn(Bone::Hips, Vec3::UnitY(), 90); }));
  const Motion motion =
      baked(tracks, settings_with({"classic.scale=0.002", "classic.hips_lift_m=0"}, "classic"));
  CHECK((motion.rotation(0, Bone::Hips) * Vec3::UnitZ()).isApprox(Vec3::UnitX(), 1e-4F));
  CHECK_NEAR(motion.hips[0].y(), 1.79, 1e-5);
}

}  // namespace
}  // namespace posebake::test
