#include "support/players.hpp"

#include "posebake/formats/mmd/model.hpp"
#include "posebake/retarget/retarget.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

Played play(const Motion& motion, const std::string& format) {
  const std::string bytes = written(motion, format);
  if (format == "bvh") return play_with_assimp(bytes, format, 0.01F);
  return format == "vmd" ? play_with_babylon(bytes, stock_mmd_rig(), motion.frames())
                         : play_with_liblo(bytes);
}

TEST_CASE("assimp reads the BVH as the dance that went in") {
  const Motion truth = generator::dance();
  CHECK(worst_distance(play(truth, "bvh"), truth) < 0.0001F);
  const Played inches =
      play_with_assimp(written(truth, "bvh", settings_with({"output.unit=in"})), "bvh", 0.0254F);
  CHECK(worst_distance(inches, truth) < 0.0001F);
}

TEST_CASE("Mixamo's names stand for the same joints") {
  const Motion truth = generator::dance(1);
  const Played played =
      play_with_assimp(written(truth, "bvh", settings_with({"output.names=mixamo"})), "bvh", 0.01F);
  CHECK((played[20].at("LeftForeArm") - position_of(truth, 20, Bone::LeftLowerArm)).norm() < 0.0001F);
  CHECK((played[20].at("RightToeBase") - position_of(truth, 20, Bone::RightToes)).norm() < 0.0001F);
  CHECK((played[20].at("Spine2") - position_of(truth, 20, Bone::UpperChest)).norm() < 0.0001F);
}

TEST_CASE("oscsendfile plays the replay whole") {
  const Motion truth = generator::dance(4);
  CHECK(worst_distance(play(truth, "vmc"), truth) < 0.0001F);
}

TEST_CASE("babylon-mmd plays the VMD the same with the model's IK on and off") {
  const Motion truth = generator::dance();
  const Motion expected = retarget(truth, stock_mmd_rig());
  const std::string vmd = written(truth, "vmd");
  for (const bool ik : {true, false}) {
    CAPTURE(ik);
    CHECK(worst_distance(play_with_babylon(vmd, stock_mmd_rig(), truth.frames(), ik), expected) < 0.006F);
  }
}

TEST_CASE("a raised left arm is the left arm in every format, and a level one is level") {
  const std::string format = GENERATE("bvh", "vmd", "vmc");
  const Motion motion = baked(
      generator::track(generator::animate(10, [](Poser& pose) { pose.arm(Side::Left, -70, 0, 0, 0); })));
  const auto joints = play(motion, format).at(5);
  const auto arm = [&](const std::string& side) {
    return Vec3(joints.at(side + "Hand") - joints.at(side + "UpperArm"));
  };
  CHECK(degrees(angle_between(arm("Left"), Vec3(std::cos(radians(70)), std::sin(radians(70)), 0))) < 1);
  CHECK(degrees(angle_between(arm("Right"), -Vec3::UnitX())) < 1);
}

TEST_CASE("facing the camera and walking forwards agree in every format") {
  const std::string format = GENERATE("bvh", "vmd", "vmc");
  const Played played = play(baked(generator::track(generator::walk({Vec3::Zero(), Vec3::UnitZ()}))), format);
  const Vec3 travel = played.back().at("Hips") - played.front().at("Hips");
  const Vec3 left = played.back().at("LeftUpperLeg") - played.back().at("RightUpperLeg");
  CHECK(degrees(angle_between(left.cross(Vec3::UnitY()), Vec3::UnitZ())) < 1);
  CHECK(degrees(angle_between(travel, Vec3::UnitZ())) < 1);
  CHECK_NEAR(travel.norm(), format == "vmd" ? 0.753 / 0.82 : 1, 0.02);  // The stock rig's leg is shorter.
}

}  // namespace
}  // namespace posebake::test
