#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "support/motions.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

TEST_CASE("PMX, PMD and both kinds of bone list give the same model") {
  const Rig& model = semi_standard_mmd_rig();
  for (const std::string& bytes : {pmx_of(model), pmd_of(model), *to_cp932(bone_list_of(model, "Bone")),
                                   "\xEF\xBB\xBF" + bone_list_of(model, "PmxBone")}) {
    const Rig rig = avatar_from(bytes);
    CHECK(rig.nodes.size() == model.nodes.size());
    for (const Bone bone : {Bone::Chest, Bone::LeftHand, Bone::RightThumbProximal, Bone::RightFoot}) {
      CHECK(rig.node(bone).position.isApprox(model.node(bone).position, 1e-5F));
      CHECK(rig.nodes[rig.node(bone).parent].name == model.nodes[model.node(bone).parent].name);
    }
  }
  CHECK_CONTAINS(error_of([&] { avatar_from(pmx_of(model).substr(0, 2000)); }), "avatar: is truncated");
}

TEST_CASE("Humanoid bones are found by the usual names") {
  // Hips to Head, then Shoulder to Toes, with @ for the side.
  const auto [left, right, names] = GENERATE(table<std::string, std::string, std::string>({
      {"Left", "Right",
       "m:Hips m:Spine m:Spine1 m:Spine2 m:Neck m:Head m:@Shoulder m:@Arm m:@ForeArm m:@Hand m:@UpLeg m:@Leg "
       "m:@Foot m:@ToeBase"},
      {"Left", "Right",
       "Hips lowerback Chest Chest2 Neck Head @Collar @Shoulder @Elbow @Wrist @Hip @Knee @Ankle @Toe"},
      {"l", "r", "hip abdomen chest chest2 neck head @Collar @Shldr @ForeArm @Hand @Thigh @Shin @Foot @Toe"},
      {"l", "r",
       "root torso_1 torso_4 torso_7 neck_1 head @_shoulder @_up_arm @_low_arm @_hand @_up_leg @_low_leg "
       "@_foot @_toes"},
      {"Left", "Right",
       "Hips Spine1 Spine2 Spine3 Neck Head @Shoulder @Arm @ForeArm @Hand @Thigh @Shin @Foot @Toe"},
      {"L", "R",
       "Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Spine2 Bip01_Neck Bip01_Head Bip01_@_Clavicle "
       "Bip01_@_UpperArm Bip01_@_Forearm Bip01_@_Hand Bip01_@_Thigh Bip01_@_Calf Bip01_@_Foot Bip01_@_Toe"},
  }));
  const auto rename = [&, &left = left, &right = right, &names = names](const std::string& name) {
    const Bone bone = bone_named(name).value();
    return replaced(split(names, ' ').at(index_of(on(Side::Left, bone))), "@",
                    side_of(bone) == Side::Right ? right : left);
  };
  const Rig rig = avatar_from(bvh_of(shaped_rig(), rename));
  for (const Bone bone : Skeleton().bones()) {
    CAPTURE(names, name_of(bone));
    REQUIRE(rig.has(bone));
    CHECK(rig.node(bone).name == rename(name_of(bone)));
  }
}

TEST_CASE(
    "a bone of an unknown name is found by shape, missing ones are all named, and a bone map overrides") {
  const Scratch scratch;
  scratch.write("pos.txt", sample("dance-clean.txt"));
  scratch.write("me.bvh", bvh_of(shaped_rig(), [](const std::string& name) {
                  return name == "RightLowerLeg" ? "すね" : name;
                }));
  CHECK_CONTAINS(scratch.run("posebake convert pos.txt --avatar me.bvh -o a.bvh").err,
                 "1 bone found by the skeleton's shape");
  scratch.write("none.json", R"({"bones": {"RightLowerLeg": null, "LeftHand": null}})");
  const std::string refusal =
      scratch.run("posebake convert pos.txt --avatar me.bvh --bone-map none.json -o b.bvh").err;
  for (const char* part : {"me.bvh: has no bone for", "RightLowerLeg", "LeftHand"})
    CHECK_CONTAINS(refusal, part);
  scratch.write("map.json", R"({"version": 1, "bones": {"rightLowerLeg": "すね"}})");
  CHECK_CONTAINS(
      scratch.output_of("posebake convert pos.txt --avatar me.bvh --bone-map map.json --to bvh -o -"),
      "JOINT すね");
  CHECK_CONTAINS(scratch.run("posebake convert pos.txt --avatar me.bvh --bone-map map.json -o me.bvh").err,
                 "is an input");
  scratch.write("map.json", R"({"RightLowerLeg": "Neck"})");
  CHECK(scratch.run("posebake convert pos.txt --avatar me.bvh --bone-map map.json -o a.bvh").status == 2);
}

}  // namespace
}  // namespace posebake::test
