// A face in each format and on each kind of avatar, as programs that others wrote play it.
#include <fmt/format.h>

#include "generator/figure.hpp"
#include "posebake/face/gaze.hpp"
#include "posebake/face/names.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "support/faces.hpp"
#include "support/glb.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using Curves = std::map<std::string, std::vector<float>>;

/// Holds take.json, with the acted face.
struct Acting : Scratch {
  Acting() { write("take.json", scored_json()); }

  /// The weight of each morph target in each frame.
  Curves played(const char* script, const std::string& files) const {
    return nlohmann::json::parse(
        output_of(node_command(script, fmt::format("{} {}", generator::kActedFrames, files))));
  }
};

void check_shown(Curves face, const char* both, const char* left, const char* right, const char* mouth) {
  for (const char* name : {both, left, right, mouth}) face[name].resize(generator::kActedFrames);
  const auto shut = [&](const char* eye, int frame) { return face[both][frame] + face[eye][frame]; };
  CHECK(shut(left, 5) + shut(right, 5) + face[mouth][5] < 0.06F);
  CHECK_NEAR(face[both][generator::kActedBlink.begin], 1, 0.05);
  CHECK_NEAR(shut(right, 50), 1, 0.06);
  CHECK(shut(left, 50) < 0.06F);
  CHECK(worst({0, generator::kActedFrames}, [&](int frame) { return shut(right, frame); }) < 1.02F);
  CHECK(face[mouth][75] > 0.7F);
}

TEST_CASE_METHOD(Acting,
                 "babylon-mmd plays the blink, the gaze, and the wink on the side that its vertices show") {
  Rig model = mmd_face_rig();
  for (const int eye : model.eyes.node) model.nodes[eye].inherited_share = 0.5F;
  write("model.pmx", pmx_of(model));
  output_of("posebake convert take.json --avatar model.pmx -o take.vmd");
  const Curves face = played("face_mmd.mjs", "take.vmd model.pmx");
  check_shown(face, "まばたき", "ｳｨﾝｸ２右", "ウィンク２", "あ");
  CHECK_NEAR(face.at("yaw")[100], generator::kActedGlanceAngle, 0.03);

  write("model.pmd", pmd_of(model));
  output_of("posebake convert take.json --avatar model.pmd -o old.vmd");
  CHECK(weights_of(read_back(read("old.vmd")), "ウィンク２")[50] > 0.9F);
}

TEST_CASE_METHOD(Acting, "three-vrm plays a VRMA's expressions and gaze on a VRM of either version") {
  write("me.vrm", vrm_with_face(GENERATE(0, 1)));
  output_of(fmt::format("posebake convert take.json -o take.vrma {}", GENERATE("", "--avatar me.vrm")));
  CHECK(output_of(node_command("validate.mjs", "take.vrma")).empty());
  const Curves face = played("face_three.mjs", "take.vrma me.vrm");
  check_shown(face, "blink", "blinkLeft", "blinkRight", "aa");
  CHECK_NEAR(face.at("yaw")[100], generator::kActedGlanceAngle, 0.03);
}

TEST_CASE_METHOD(Acting, "three.js plays the morph targets of a GLB and an FBX with their mesh") {
  const std::string name = GENERATE("take.glb", "take.fbx");
  const bool is_vrm = GENERATE(true, false);
  CAPTURE(name, is_vrm);
  write("me", is_vrm ? vrm_with_face(1) : pmx_of(mmd_face_rig()));
  output_of("posebake convert take.json --avatar me --with-mesh -o " + name);
  if (name.ends_with("glb")) CHECK(output_of(node_command("validate.mjs", name)).empty());
  const Curves face = played("face_three.mjs", name);
  is_vrm ? check_shown(face, "blink", "blinkLeft", "blinkRight", "aa")
         : check_shown(face, "まばたき", "ｳｨﾝｸ２右", "ウィンク２", "あ");
  CHECK(weights_of(read_back(read(name)), is_vrm ? "aa" : "あ")[75] > 0.7F);
}

TEST_CASE_METHOD(Acting, "an avatar's own ARKit shapes are used, and what has no place is named") {
  write("me.vrm", vrm_with_face(1, {"JawOpen"}));
  output_of("posebake convert take.json --avatar me.vrm -o take.vrma");
  const Motion motion = read_back(read("take.vrma"));
  CHECK_NEAR(weights_of(motion, "JawOpen")[75], 0.5, 0.05);
  CHECK(weights_of(motion, "aa")[75] == 0);
  write("bare.vrm", vrm_of(shaped_rig(), 1));
  CHECK_CONTAINS(run("posebake convert take.json --avatar bare.vrm -o bare.vrma").err,
                 "has no place for eyeBlinkLeft");
  CHECK_CONTAINS(run("posebake convert take.json -o take.bvh").err, "a bvh has no place for the face");
}

TEST_CASE_METHOD(Acting, "VMC has the names of VRM 0.x, and applies them in each frame") {
  const std::string stream = output_of("posebake convert take.json --to vmc -o -");
  for (const char* name : {"\"Blink\"", "\"Blink_R\"", "\"A\"", "/VMC/Ext/Blend/Apply"})
    CHECK_CONTAINS(stream, name);
  CHECK(size_of(play_with_liblo(stream)) == generator::kActedFrames);
}

TEST_CASE_METHOD(Acting,
                 "a user's face map replaces the built-in one, and a wrong one is refused by its place") {
  write("map.json",
        R"({"version": 1, "others": [{"from": {"jawOpen": 2}, "to": ["missing", {"happy": 0.5}]}]})");
  output_of("posebake convert take.json --face-map map.json -o take.vrma");
  CHECK(read_back(read("take.vrma")).expression_names == std::vector<std::string>{"happy"});
  CHECK_NEAR(weights_of(read_back(read("take.vrma")), "happy")[75], 0.5, 0.05);
  write("map.json", R"({"version": 1, "others": [{"from": {"jawOpen": "much"}}]})");
  CHECK_CONTAINS(run("posebake convert take.json --face-map map.json -o take.vrma").err,
                 "map.json: others[0].from");
}

TEST_CASE("each format converts its own face to itself without loss") {
  const std::string format = GENERATE("vmd", "vrma", "vmc", "glb", "fbx", "npz", "csv");
  CAPTURE(format);
  generator::Random random(3);
  Motion motion = generator::dance(1);
  Face face{.format = format};
  for (const char* name : {"きらきら", "Sparkle", "MouthSmileLeft"}) {
    face.channels.push_back({name, std::vector<float>(motion.frames())});
    for (float& weight : face.channels.back().weights) weight = random.uniform(0, 1);
  }
  for (int frame = 0; frame < motion.frames(); ++frame)
    face.gaze.push_back(gaze_towards(random.uniform(-0.3F, 0.3F), 0.1F));
  set_face(motion, face);
  const Motion again = read_back(written(read_back(written(motion, format)), format));
  for (const FaceChannel& channel : face.channels) {
    const std::vector<float> weights = weights_of(again, channel.name);
    CHECK(worst(motion, [&](int frame) { return std::abs(weights[frame] - channel.weights[frame]); }) <
          0.001F);
  }
  REQUIRE(again.gaze.size() == face.gaze.size());
  CHECK(worst(motion,
              [&](int frame) { return degrees(angle_between(again.gaze[frame], face.gaze[frame])); }) < 0.6F);
}

TEST_CASE("a VMD's morph keys are reduced, and too many get a warning") {
  Motion motion = generator::animate(500, stand_still);
  Face face;
  generator::Random random(1);
  for (int channel = 0; channel < 60; ++channel) {
    face.channels.push_back({fmt::format("own{}", channel), std::vector<float>(motion.frames())});
    for (float& weight : face.channels.back().weights) weight = random.uniform(0, 1);
  }
  set_face(motion, face);
  const Scratch scratch;
  scratch.write("busy.npz", written(motion, "npz"));
  CHECK_CONTAINS(scratch.run("posebake convert busy.npz -q -o busy.vmd").err,
                 "morph keys, and MMD loads about 20000");
  const std::string acted = written(read_back(scored_json()), "vmd");
  const std::string without = written(read_back(scored_json(), settings_with({"face.enabled=false"})), "vmd");
  CHECK(acted.size() - without.size() < std::size_t{23} * 4 * generator::kActedFrames);
}

TEST_CASE("an avatar blinks at uneven intervals where the source has no face, and more when the head turns") {
  const Rig model = avatar_from(pmx_of(mmd_face_rig()));
  const Motion motion = generator::animate(3600, [](Poser& pose) {
    stand_still(pose);
    if (pose.frame / 300 % 2 == 1) pose.turn(Bone::Head, Vec3::UnitY(), 40 * std::sin(kPi * pose.time));
  });
  const std::string vmd = written(motion, "vmd", {}, model);
  const std::vector<float> lids = weights_of(read_back(vmd), "まばたき");
  const std::vector<Span> blinks = spans_where(size_of(lids), [&](int frame) { return lids[frame] > 0.5F; });
  CHECK_NEAR(size_of(blinks), 35, 10);
  CHECK(std::ranges::max(blinks, {}, &Span::length).length() <= 5);
  CHECK(3 * std::ranges::count_if(blinks, [](Span blink) { return blink.begin / 300 % 2 == 1; }) >
        2 * std::ssize(blinks));
  CHECK(written(motion, "vmd", {}, model) == vmd);
  CHECK(read_back(written(motion, "vmd", settings_with({"face.blinks=false"}), model)).expression.empty());
  CHECK(read_back(written(motion, "vmd")).expression.empty());
}

TEST_CASE("diff names the channel and the frame, and has a tolerance for faces") {
  const Scratch scratch;
  for (const float weight : {0.4F, 0.6F}) {
    Motion motion = generator::dance(1);
    std::vector<float> mouth(motion.frames());
    mouth[12] = weight;
    set_face(motion, {{{"あ", mouth}}});
    scratch.write(fmt::format("{}.vmd", weight), written(motion, "vmd"));
  }
  const Ran ran = scratch.run("posebake diff 0.4.vmd 0.6.vmd");
  CHECK(ran.status == 1);
  for (const char* part : {"あ", "frame 12"}) CHECK_CONTAINS(ran.out + ran.err, part);
  CHECK(scratch.run("posebake diff 0.4.vmd 0.6.vmd --max-weight 0.25").status == 0);
}

TEST_CASE("--keys-per-second holds for the eyes too") {
  Motion motion = generator::animate(90, stand_still);
  generator::Random random(2);
  for (int frame = 0; frame < motion.frames(); ++frame)
    motion.gaze.push_back(gaze_towards(random.uniform(-0.3F, 0.3F), 0));
  const std::string vmd = written(motion, "vmd", settings_with({"keys.per_second=5"}));
  const std::string name = to_cp932("両目").value() + '\0';
  CHECK_NEAR(static_cast<double>(vmd.size() - replaced(vmd, name, name.substr(1)).size()), 13, 2);
}

TEST_CASE("a damaged morph is left out with a warning, and info lists the others") {
  Rig model = mmd_face_rig();
  Mesh mesh = *model.mesh;
  mesh.morph_targets[2].vertices.back() = 1'000'000;
  model.mesh = std::make_shared<const Mesh>(mesh);
  const Scratch scratch;
  scratch.write("model.pmx", pmx_of(model));
  scratch.write(
      "me.vrm", with_json(vrm_with_face(1), [](nlohmann::json& document) {
        document["extensions"]["VRMC_vrm"]["expressions"]["preset"]["aa"]["morphTargetBinds"][0]["index"] =
            99;
      }));
  const Ran mmd = scratch.run("posebake info model.pmx");
  CHECK_CONTAINS(mmd.out, "まばたき");
  CHECK_CONTAINS(mmd.out + mmd.err, "1 morph of the avatar left out");
  const Ran vrm = scratch.run("posebake info me.vrm");
  CHECK_CONTAINS(vrm.out + vrm.err, "a morph target that does not exist");
}

TEST_CASE("a name in a VMD is cut at 15 bytes, even within a character, as MMD cuts it") {
  const std::string name = "とても長いモーフの名前";
  const Rig model =
      avatar_from(pmx_of(generator::with_morphs(generator::with_figure(stock_mmd_rig()), {{name, 0}})));
  Motion motion = generator::dance(0.2);
  set_face(motion, {{{name, std::vector(motion.frames(), 0.5F)}}});
  CHECK_CONTAINS(written(motion, "vmd", {}, model), to_cp932(name).value().substr(0, 15));
}

}  // namespace
}  // namespace posebake::test
