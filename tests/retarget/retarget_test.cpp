#include "posebake/retarget/retarget.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::animate;

std::string same_name(const std::string& name) { return name; }

Played play_vrma(const Motion& motion, const std::string& vrm) {
  const Scratch scratch;
  scratch.write("avatar.vrm", vrm);
  scratch.write("take.vrma", written(motion, "vrma", {}, avatar_from(vrm)));
  CHECK(scratch.output_of(node_command("validate.mjs", "take.vrma")).empty());
  return parse_played(
      scratch.output_of(node_command("vrma.mjs", "avatar.vrm take.vrma " + std::to_string(motion.frames()))),
      Vec3::Ones());
}

Motion arm_raise() {
  return animate(20, [](Poser& pose) {
    stand_still(pose), pose.arm(Side::Left, 70 - 6 * static_cast<float>(pose.frame), 20, 0, 40);
  });
}

TEST_CASE("steps onto a rig whose legs are 0.7 times as long do not slide") {
  const Motion walk = generator::walk({Vec3::Zero(), {0, 0, 0.8F}, {0.8F, 0, 0.8F}});
  const std::string avatar = bvh_of(shaped_rig(0.7F), same_name);
  const Played played = play_with_assimp(written(walk, "bvh", {}, avatar_from(avatar)), "bvh", 0.01F);
  for (const Side side : kSides) {
    const std::string foot = name_of(on(side, Bone::LeftFoot));
    const std::vector<bool> rests = resting_frames(walk.contacts, on(side, Bone::LeftFoot), walk.frames());
    REQUIRE(std::ranges::count(rests, true) > walk.frames() / 2);
    CHECK(worst({1, walk.frames()}, [&](int frame) {
            const bool planted = rests[frame] && rests[frame - 1];
            return planted ? (played[frame].at(foot) - played[frame - 1].at(foot)).norm() +
                                 std::abs(played[frame].at(foot).y() - 0.075F)
                           : 0;
          }) < 0.0002F);
  }
  CHECK((played.back().at("Hips") - played.front().at("Hips") - 0.7F * Vec3(0.8F, 0, 0.8F)).norm() < 0.01F);
}

TEST_CASE("rigs that differ only in bone roll, or in their VRM version, get the same wrists") {
  const Rig rig = shaped_rig(0.9F, 8);
  const Motion expected = retarget(arm_raise(), avatar_from(vrm_of(rig, 1)));
  for (const std::string& vrm :
       {vrm_of(rig, 0), vrm_of(with_bone_roll(rig, 1), 1), vrm_of(with_bone_roll(rig, 2), 1)}) {
    CHECK(worst_distance(play_vrma(arm_raise(), vrm), expected) < 0.0005F);
    // VMC carries raw rotations and offsets, which a receiver that applies both adds up to the same joints.
    CHECK(worst_distance(play_with_liblo(written(arm_raise(), "vmc", {}, avatar_from(vrm))), expected) <
          0.0005F);
  }
}

TEST_CASE("a VRM 1.0 gets its raw rotations, and a VRM 0.x normalised ones") {
  const Rig rolled = with_bone_roll(shaped_rig(), 1);
  const auto head_line = [&](int version) {
    const std::string text =
        written(animate(1, [](Poser&) {}), "vmc", {}, avatar_from(vrm_of(rolled, version)));
    const std::size_t start = text.find("\"Head\"");
    return text.substr(start, text.find('\n', start) - start);
  };
  CHECK(head_line(0) == "\"Head\" 0 0.100000 0 0 0 0 1.000000");
  const float raw_w = (rolled.node(Bone::Neck).rotation.conjugate() * rolled.node(Bone::Head).rotation).w();
  CHECK_NEAR(std::abs(parse_number(split(head_line(1), ' ').back()).value()), std::abs(raw_w), 1e-4);
}

TEST_CASE("level arms are level on a model whose arms rest 35 degrees down") {
  const Played played = play_vrma(animate(2, [](Poser&) {}), vrm_of(shaped_rig(1, 35), 1));
  CHECK(degrees(angle_between(played[1].at("LeftHand") - played[1].at("LeftUpperArm"), Vec3::UnitX())) <
        0.1F);
}

TEST_CASE("limbs point where the performer's did, whatever the rig's rest pose, axes and unit") {
  const Motion dance = generator::dance(3);
  const Quat axes =
      GENERATE(Quat(1, 0, 0, 0), turn_about(Vec3::UnitX(), kPi / 2), turn_about(Vec3::UnitY(), kPi));
  const float metres = GENERATE(1.0F, 0.0254F);
  const std::string avatar = bvh_of(shaped_rig(1.1F, 80), same_name, metres, axes);
  const std::string bvh = written(dance, "bvh", {}, avatar_from(avatar));
  const auto words = [](const std::string& text) {
    return replaced(replaced(replaced(text.substr(0, text.find("MOTION")), "\t", ""), "-0.000000", "0"),
                    "0.000000", "0");
  };
  CHECK(split(words(bvh), '\n').size() == split(words(avatar), '\n').size());
  CHECK_CONTAINS(words(bvh), "CHANNELS 3 Yrotation Zrotation Xrotation");
  const Played played = play_with_assimp(bvh, "bvh", metres);
  for (const Limb& limb : kLimbs) {
    CHECK(worst(dance, [&](int frame) {
            const Vec3 ours = axes.conjugate() * (played[frame].at(name_of(limb.extremity())) -
                                                  played[frame].at(name_of(limb.lower())));
            return degrees(angle_between(ours, rotation_of(dance, frame, limb.lower()) * limb.along()));
          }) < (limb.is_leg ? 7 : 0.05F));
  }
}

TEST_CASE("a missing optional bone's rotation goes to its neighbours") {
  const Rig rig =
      avatar_from(bvh_of(shaped_rig(), same_name),
                  {{Bone::Chest, ""}, {Bone::UpperChest, ""}, {Bone::Neck, ""}, {Bone::LeftShoulder, ""}});
  const Motion dance = generator::dance(3);
  const Motion motion = retarget(dance, rig);
  CHECK(worst(motion, [&](int frame) {
          return angle_of(motion.rotation(frame, Bone::Neck)) + angle_of(motion.rotation(frame, Bone::Chest));
        }) < 1e-3F);
  for (const Bone bone : {Bone::Head, Bone::LeftUpperArm})
    CHECK(worst_error_deg(motion, dance, bone) < 0.01F);
  CHECK(worst_error_deg(motion, dance, Bone::UpperChest) < 7);
}

TEST_CASE("a GLB is clean under the validator, and assimp plays it") {
  const Motion dance = generator::dance(2);
  const std::optional<Rig> avatar =
      GENERATE(std::optional<Rig>(), std::optional(avatar_from(bvh_of(shaped_rig(0.8F, 40), same_name))));
  const Scratch scratch;
  scratch.write("take.glb", written(dance, "glb", {}, avatar));
  CHECK(scratch.output_of(node_command("validate.mjs", "take.glb")).empty());
  CHECK(worst_distance(play_with_assimp(scratch.read("take.glb"), "glb", 1),
                       avatar ? retarget(dance, *avatar) : dance) < 0.0005F);
}

TEST_CASE("the classic formula starts from the avatar's own rest pose") {
  const Scratch scratch;
  scratch.write("pos.txt", generator::pos_txt(generator::track(arm_raise())));
  scratch.write("avatar.bvh", bvh_of(shaped_rig(0.7F, 35), same_name));
  const auto joints =
      play_with_assimp(
          scratch.output_of("posebake convert pos.txt --preset classic --avatar avatar.bvh --to bvh -o -"),
          "bvh", 0.01F)
          .at(10);
  CHECK_NEAR(joints.at("Hips").y(), 0.92, 1e-4);
  CHECK(degrees(angle_between(joints.at("LeftHand") - joints.at("LeftLowerArm"),
                              rotation_of(arm_raise(), 10, Bone::LeftLowerArm) * Vec3::UnitX())) < 0.05F);
}

}  // namespace
}  // namespace posebake::test
