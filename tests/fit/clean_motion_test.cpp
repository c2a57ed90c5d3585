#include "support/motions.hpp"

namespace posebake::test {
namespace {

Motion cleaned(const Motion& motion) {
  return bake(motion, {}, settings_with({"input.clean_motion=true"})).takes.front().motion;
}

/// A dance with what points cannot show: bent toes, a twisted hand and a turned head.
Motion detailed_dance() {
  Motion motion = generator::dance(6);
  motion.skeleton.offset[Bone::LeftLowerArm] *= 1.2F;
  for (int frame = 0; frame < motion.frames(); ++frame) {
    motion.rotation(frame, Bone::LeftToes) =
        turn_about(Vec3::UnitX(), -0.3F - 0.3F * std::sin(0.1F * static_cast<float>(frame)));
    motion.rotation(frame, Bone::RightHand) =
        turn_about(Vec3::UnitX(), std::sin(0.05F * static_cast<float>(frame)));
  }
  return motion;
}

TEST_CASE("cleaning a clean motion keeps its skeleton and every bone") {
  const Motion truth = detailed_dance();
  const Motion motion = cleaned(truth);
  CHECK(motion.skeleton == truth.skeleton);
  for (const Bone bone : truth.skeleton.bones()) {
    CAPTURE(name_of(bone));
    CHECK(worst_error_deg(motion, truth, bone) < 1.5F);
  }
}

TEST_CASE("cleaning takes out a bone that jumps for two frames") {
  const Motion truth = detailed_dance();
  Motion glitched = truth;
  for (const int frame : {40, 41})
    glitched.rotation(frame, Bone::LeftUpperArm) *= turn_about(Vec3::UnitZ(), radians(80));
  CHECK(worst_pose_error(cleaned(glitched), truth) < 0.03F);
}

TEST_CASE("cleaning a noisy motion brings it nearer to the truth, and plants its feet") {
  const Motion truth = detailed_dance();
  Motion noisy = truth;
  generator::Random random(1);
  generator::for_each_value(noisy.rotation,
                            [&](Quat& turn) { turn *= from_rotation_vector(radians(1) * random.vector()); });
  const Motion motion = cleaned(noisy);
  CHECK(motion.skeleton == truth.skeleton);
  CHECK(worst_pose_error(motion, truth) < 0.7F * worst_pose_error(noisy, truth));
  const Quality before = measure_quality(noisy, truth.contacts);
  const Quality after = measure_quality(motion, truth.contacts);
  CHECK(after.shake_mm_per_frame2.value() < before.shake_mm_per_frame2.value() / 4);
  CHECK(after.slide_cm_per_s.value() < before.slide_cm_per_s.value() / 10);
}

}  // namespace
}  // namespace posebake::test
