#include <set>

#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/pipeline/adapt.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/rigs.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

TEST_CASE("each format reads back as the motion that was written, unsmoothed") {
  PointTracks tracks = generator::track(generator::dance(4, 25));
  generator::add_shake(tracks, 0.01F, 1);
  const Motion motion = baked(tracks, settings_with({"input.fps=25"}, "raw"));
  const std::string format = GENERATE("bvh", "vmc", "vrma", "glb");
  const Motion again = read_back(written(motion, format));
  CAPTURE(format);
  CHECK(again.fps == 25);
  CHECK(worst_pose_error(again, motion) < 0.0002F);
  CHECK(again.hips.back().isApprox(motion.hips.back(), 1e-4F));
  for (const Bone bone : motion.skeleton.bones()) CHECK(worst_error_deg(again, motion, bone) < 0.05F);
  const Motion cleaned = read_back(written(motion, format), settings_with({"input.clean_motion=true"}));
  CHECK(measure_quality(cleaned, {}).shake_mm_per_frame2.value() <
        measure_quality(again, {}).shake_mm_per_frame2.value() / 2);
  CHECK(worst_pose_error(cleaned, generator::dance(4, 25)) <
        worst_pose_error(again, generator::dance(4, 25)));
}

TEST_CASE("a BVH of any channel order, unit, up axis and rest pose is read") {
  const Quat axes = GENERATE(Quat(1, 0, 0, 0), turn_about(Vec3::UnitX(), kPi / 2));
  const Rig rig = avatar_from(bvh_of(
      shaped_rig(1, 60), [](const std::string& name) { return name; }, GENERATE(0.001F, 0.0254F), axes));
  const Motion expected = retarget(generator::dance(2), rig);
  const std::string text = written(generator::dance(2), "bvh", {}, rig);
  CHECK(worst_pose_error(read_back(text), expected) < 0.0002F);
  for (const auto& variant : saved_variants(text)) {
    CAPTURE(variant.first);
    CHECK((written(read_back(variant.second), "bvh") == written(read_back(text), "bvh")));
  }
  CHECK(read_back(text.substr(0, text.size() - 100)).frames() == 59);
}

TEST_CASE("a BVH whose bones all lie along one axis at rest gets its T-pose from the motion") {
  const Motion dance = generator::dance(6);
  const Rig natural = shaped_rig();
  // Limbs along +X with a quarter roll, as some suits export them.
  Rig scrambled = natural;
  for (const Limb& limb : kLimbs) {
    const Quat laid = turn_about(Vec3::UnitX(), kPi / 2) * shortest_turn(limb.along(), Vec3::UnitX());
    const Vec3 root = natural.node(limb.upper()).position;
    for (int node = 0; node < size_of(natural.nodes); ++node) {
      if (!natural.descends(node, natural.node_of[limb.upper()])) continue;
      RigNode& moved = scrambled.nodes[node];
      moved.position = root + laid * (moved.position - root);
      if (moved.tip) *moved.tip = root + laid * (*moved.tip - root);
      scrambled.to_t_pose[*bone_named(moved.name)] = laid.conjugate();
    }
  }
  Rig file = avatar_from(bvh_of(scrambled, [](const std::string& name) { return name; }));
  file.to_t_pose = scrambled.to_t_pose;
  const Motion again = read_back(written(dance, "bvh", settings_with({"retarget.enabled=false"}), file));
  for (const Bone bone :
       {Bone::Hips, Bone::LeftUpperArm, Bone::RightHand, Bone::LeftLowerLeg, Bone::RightFoot})
    CHECK(worst_error_deg(again, dance, bone) < 0.5F);
}

TEST_CASE("a hand-keyed VMD plays as in babylon-mmd, and what is left out is said") {
  ByteWriter out;
  out.put_padded("Vocaloid Motion Data 0002", 50);
  const auto key = [&](const char* name, int frame, const Vec3& move, const Quat& turn) {
    out.put_padded(*to_cp932(name), 15);
    out.put(frame);
    out.put(move);
    out.put(turn);
    const VmdCurve eased{90, 5, 30, 120};
    out.bytes.append(pack_curves({eased, eased, VmdCurve(), eased}).data(), kVmdCurveBytes);
  };
  out.put(6);
  key("左足ＩＫ", 20, {1, 3, -2}, Quat::Identity());
  key("左足ＩＫ", 0, Vec3::Zero(), Quat::Identity());
  key("グルーブ", 0, {0, -1, 0}, Quat::Identity());
  key("右腕", 0, Vec3::Zero(), Quat::Identity());
  key("右腕", 20, Vec3::Zero(), turn_about(Vec3::UnitY(), -1));
  key("しっぽ", 0, Vec3::Zero(), turn_about(Vec3::UnitY(), 1));
  out.put(1);
  out.put_padded(*to_cp932("まばたき"), 19);
  out.put(1.0F);
  for (int section = 0; section < 4; ++section) out.put(0);

  const Baked result = bake_bytes(out.bytes);
  const Played played = play_with_babylon(out.bytes, semi_standard_mmd_rig(), 21);
  const Motion& motion = result.takes.front().motion;
  for (const Bone bone : {Bone::RightHand, Bone::LeftFoot, Bone::RightFoot}) {
    CHECK(worst(motion, [&](int frame) {
            return (position_of(motion, frame, bone) - played[frame].at(name_of(bone))).norm();
          }) < (bone == Bone::RightHand ? 0.0005F : 0.008F));  // Its iterative IK stops short.
  }
  CHECK(motion.expression_names == std::vector<std::string>{"まばたき"});
  CHECK(result.notes.at(0).text == "1 unknown bone left out (しっぽ)");
}

TEST_CASE("a VMD past MMD's key limit gets a warning") {
  StringSink sink;
  Notes notes;
  write_motion(generator::dance(500), output_format("vmd"), settings_with({"keys.enabled=false"}), {}, sink,
               notes);
  CHECK_CONTAINS(notes.back().text, "32-bit MMD loads 300000");
}

}  // namespace
}  // namespace posebake::test
