#include <nlohmann/json.hpp>

#include "generator/samples.hpp"
#include "posebake/core/text.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

using nlohmann::json;

struct WithDance : Scratch {
  WithDance() { write("pos.txt", sample("dance.txt")); }

  Played converted(const std::string& flags) const {
    return play_with_assimp(output_of("posebake convert pos.txt --to bvh -o - " + flags), "bvh", 0.01F);
  }

  /// The one line of a command that must fail, and leave the folder as it was.
  std::string refusal(const std::string& command) const {
    const std::vector<std::string> before = files();
    const Ran ran = run(command);
    CAPTURE(command, ran.err);
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    CHECK(std::ranges::count(ran.err, '\n') == 1);
    CHECK(files() == before);
    return ran.err;
  }
};

TEST_CASE("the samples are what the generator makes") {
  for (const auto& generated : generator::samples()) {
    CAPTURE(generated.first);
    // By what they show: the last digit can differ between C libraries.
    CHECK(worst_pose_error(bake_bytes(sample(generated.first), preset("raw")).takes.front().motion,
                           bake_bytes(generated.second, preset("raw")).takes.front().motion) < 0.002F);
  }
}

TEST_CASE_METHOD(WithDance, "one command writes three formats and says what it did in two lines") {
  write("踊り 1/ポーズ.txt", read("pos.txt"));
  const Ran ran = run("posebake convert '踊り 1/ポーズ.txt' -o 踊り.BVH -o d.vmd -o d.vmc");
  CHECK(ran.status == 0);
  CHECK(ran.out.empty());
  CHECK(std::ranges::count(ran.err, '\n') == 2);
  CHECK(read("踊り.BVH").starts_with("HIERARCHY\nROOT Hips\n"));
  CHECK(read("d.vmd").starts_with("Vocaloid Motion Data 0002"));
  CHECK(read("d.vmc").starts_with("00000001.00000000 /VMC/Ext/Root/Pos sfffffff \"root\""));
  CHECK(run("posebake convert pos.txt -o d.bvh -q").err.empty());
}

TEST_CASE_METHOD(WithDance, "pipes, threads and locales change no byte") {
  write("long.txt", generator::pos_txt([] {
          PointTracks tracks = generator::track(generator::dance(200));
          generator::add_video_faults(tracks, 1);
          return tracks;
        }()));
  output_of(
      "localedef -i de_DE -f ISO-8859-1 ./german && posebake convert long.txt -j 1 -o a.bvh -o a.vmd && "
      "cat long.txt | LOCPATH=$PWD LC_ALL=german posebake "
      "convert - -j 3 --to bvh -o - >b.bvh");
  output_of("posebake convert long.txt -j 4 -o b.vmd && cmp a.bvh b.bvh && cmp a.vmd b.vmd");
}

TEST_CASE_METHOD(WithDance, "the flags of convert do what they say") {
  const Played plain = converted("");
  CHECK(converted("--frames 10:19").size() == 10);
  CHECK(converted("--frames 350:").size() == 10);
  CHECK(converted("--frames :0").size() == 1);
  CHECK(converted("--fps 60").size() == 720);
  CHECK(converted("--input-fps 60 --fps 30").size() == 180);
  CHECK(converted("--mirror")[99].at("LeftHand").isApprox(mirrored(plain[99].at("RightHand")), 1e-4F));
  CHECK(converted("--no-travel")[99].at("Hips").isApprox(Vec3(0, plain[99].at("Hips").y(), 0)));
  CHECK(converted("--output-unit mm")[99].at("Head").isApprox(10 * plain[99].at("Head"), 1e-4F));
  CHECK(converted("--names mixamo")[0].contains("LeftUpLeg"));
  const Played led = converted("--t-pose-first");
  CHECK(led[100].at("LeftHand").isApprox(plain[99].at("LeftHand"), 1e-4F));
  CHECK_NEAR(led[0].at("LeftHand").y(), led[0].at("LeftShoulder").y(), 1e-5);
  CHECK_NEAR(led[0].at("LeftToes").y(), 0, 1e-5);
}

TEST_CASE_METHOD(WithDance, "start_frame.txt holds the first pose") {
  write("start_frame.txt", "12\r\n");
  const Played held = converted("");
  REQUIRE(held.size() == 372);
  CHECK(held[0] == held[12]);
  CHECK(converted("--set start_frame.enabled=false").size() == 360);
  CHECK_CONTAINS(run("posebake convert pos.txt -o d.bvh").err, "held for 12 frames");
  write("start_frame.txt", "soon");
  CHECK_CONTAINS(run("posebake convert pos.txt -o d.bvh").err,
                 "warning: pos.txt: start_frame.txt holds no frame number");
}

TEST_CASE_METHOD(WithDance, "each bad input has its own message") {
  write("empty.txt", "");
  write("cut.txt", read("pos.txt").substr(0, 150));
  write("picture.txt", std::string("\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16));
  write("letter.txt", "Dear all,\n");
  CHECK_CONTAINS(refusal("posebake convert none.txt -o d.bvh"), "none.txt: no such file");
  CHECK_CONTAINS(refusal("posebake convert empty.txt -o d.bvh"), "empty.txt: is empty");
  CHECK_CONTAINS(refusal("posebake convert cut.txt -o d.bvh"), "cut.txt:1: is truncated");
  CHECK_CONTAINS(refusal("posebake convert picture.txt -o d.bvh"), "picture.txt: is binary");
  CHECK_CONTAINS(refusal("posebake convert letter.txt -o d.bvh"), "it starts with \"Dear all,\"");
  CHECK_CONTAINS(refusal("posebake convert . -o d.bvh"), "is a folder");
  CHECK_CONTAINS(refusal("posebake convert pos.txt --frames 360: -o d.bvh"),
                 "after the last frame, which is 359");
}

TEST_CASE_METHOD(WithDance, "outputs appear whole or not at all, and never replace an input") {
  write("old.bvh", "old");
  CHECK_CONTAINS(refusal("posebake convert pos.txt -o old.bvh -o nowhere/d.vmd"),
                 "the folder nowhere does not exist");
  CHECK_CONTAINS(refusal("posebake convert pos.txt --to bvh -o old.bvh -o /dev/full"),
                 "/dev/full: cannot be written: No space");
  CHECK_CONTAINS(refusal("ulimit -f 20; posebake convert pos.txt -o old.bvh"),
                 "old.bvh: cannot be written: File too large");
  CHECK_CONTAINS(refusal("posebake convert pos.txt -o old.bvh -o d.dae"), "d.dae: \"dae\" is not a format");
  CHECK_CONTAINS(refusal("posebake convert pos.txt -o old.bvh -o ./old.bvh"), "twice");
  CHECK_CONTAINS(refusal("posebake convert pos.txt --to bvh -o ./pos.txt"), "is an input");
  CHECK_CONTAINS(refusal("posebake convert pos.txt -o old.bvh --report pos.txt"), "is an input");
  CHECK(read("old.bvh") == "old");
  output_of("posebake convert pos.txt -o old.bvh");
  CHECK(read("old.bvh").starts_with("HIERARCHY"));
}

TEST_CASE_METHOD(WithDance, "bad usage names what is wrong") {
  CHECK_CONTAINS(refusal("posebake"), "name a subcommand");
  CHECK_CONTAINS(refusal("posebake bake"), "unknown subcommand \"bake\"");
  CHECK_CONTAINS(refusal("posebake convert pos.txt"), "--output is required");
  CHECK_CONTAINS(refusal("posebake convert pos.txt -o -"), "--to");
  CHECK_CONTAINS(refusal("posebake convert pos.txt -o d.bvh --fast"), "--fast");
  CHECK_CONTAINS(refusal("posebake pipeline --fps 0"), "--fps must be above 0");
  CHECK_CONTAINS(refusal("posebake pipeline --frames 9:3"), "ends before it starts");
  CHECK_CONTAINS(refusal("posebake pipeline --set smooth.strenght=2"),
                 "\"smooth.strenght\"; smooth has enabled, strength");
  CHECK_CONTAINS(refusal("posebake pipeline --set smooth.strength=nan"),
                 "smooth.strength must be a number from 0 to 100");
  write("new.json", R"({"version": 3})");
  CHECK_CONTAINS(refusal("posebake pipeline --pipeline new.json"), "new.json: is of version 3");
  write("bad.json", "{\n\"smooth\": {,}}");
  CHECK_CONTAINS(refusal("posebake pipeline --pipeline bad.json"), "bad.json:2: is not valid JSON");
}

TEST_CASE_METHOD(WithDance, "settings apply as preset, file, --set, flag, wherever they stand") {
  write("mine.json", R"({"smooth": {"enabled": true, "strength": 3}, "output": {"fps": 10}})");
  const std::string printed = output_of(
      "posebake pipeline --fps 24 --set output.fps=12 --set smooth.strength=2 --pipeline mine.json --preset "
      "raw");
  const json settings = json::parse(printed);
  CHECK(settings["version"] == 2);
  CHECK(settings["feet"]["enabled"] == false);
  CHECK(settings["smooth"] == json{{"enabled", true}, {"strength", 2}});
  CHECK(settings["output"]["fps"] == 24);
  write("all.json", printed);
  CHECK(output_of("posebake pipeline --pipeline all.json") == printed);
}

TEST_CASE_METHOD(WithDance, "every stage can be switched off") {
  const json settings = json::parse(output_of("posebake pipeline"));
  for (const auto& stage : settings.items()) {
    const std::string& name = stage.key();
    if (name == "version" || name == "input" || name == "join" || name == "output") continue;
    CAPTURE(stage.key());
    CHECK(is_finite(
        bake_bytes(read("pos.txt"), settings_with({stage.key() + ".enabled=false"})).takes.front().motion));
  }
}

TEST_CASE_METHOD(WithDance, "the report counts each repair, with figures before and after") {
  output_of(
      "posebake convert pos.txt -o with.bvh --report r.json && posebake convert pos.txt -o without.bvh && "
      "cmp with.bvh without.bvh");
  const json report = json::parse(read("r.json"));
  const json& take = report["takes"][0];
  CHECK(report["input"]["frames"] == 360);
  CHECK(take["after"]["slide_cm_per_s"] < 0.1);
  CHECK(take["before"]["slide_cm_per_s"] > 20);
  CHECK(take["after"]["shake_mm_per_frame2"].get<double>() <
        take["before"]["shake_mm_per_frame2"].get<double>() / 2);
  CHECK(take["stages"].front()["before"]["distance_mm"] == 0);
  CHECK(take["stages"].front()["before"]["pops_per_minute"].is_null());
  CHECK(take["stages"][1]["before"] == take["stages"][0]["after"]);
  CHECK(take["stages"].back()["after"] == take["after"]);
  CHECK(take["notes"][0]["kind"] == "exchanged_sides");
  CHECK(take["notes"][0]["frames"].size() == 3);
}

TEST_CASE_METHOD(WithDance, "info, --help and --version answer on standard output") {
  CHECK_CONTAINS(output_of("posebake info pos.txt"), "360 at 30 fps, 12.00 s");
  const json info = json::parse(output_of("posebake info pos.txt --json"));
  CHECK(info["format"] == "pos-txt");
  CHECK(info["up"] == "+z");
  CHECK(info["unit"] == "mm");
  CHECK_CONTAINS(output_of("posebake --help"), "posebake convert pos.txt -o dance.bvh");
  CHECK_CONTAINS(output_of("posebake convert --help"), "--t-pose-first");
  CHECK(output_of("posebake --version").starts_with("posebake 0."));
}

TEST_CASE_METHOD(WithDance, "an option that cannot apply is not passed over in silence") {
  write("a.glb", written(generator::dance(1), "glb"));
  CHECK_CONTAINS(run("posebake convert a.glb -q --input-unit cm --layout coco-17 -o a.bvh").err,
                 "no effect on this glb input: --layout, --input-unit");
  CHECK(run("posebake convert a.bvh -q --input-unit cm -o a.vmd").err.empty());
  CHECK_CONTAINS(run("posebake convert a.vmd --bone-map map.json -o b.bvh").err,
                 "a bone map without its avatar");
  CHECK_CONTAINS(run("posebake convert a.glb --person 7 -o b.bvh").err, "has no person \"7\"");
  CHECK_CONTAINS(run("posebake preview a.glb -o a.png -o a.html").err, "give -o once");
}

TEST_CASE_METHOD(WithDance, "a few bytes cannot ask for hours of held frames, or for a quadratic search") {
  write("far/pos.txt", sample("dance.txt"));
  write("far/start_frame.txt", "1000000");
  CHECK_CONTAINS(output_of("posebake info far/pos.txt"), "holds no frame number from 0 to");
  std::string wide = "{ // \"\n";
  for (int key = 0; key < 5000; ++key) wide += fmt::format("\"{}\": 0,", key);
  write("wide.json", wide + "\"version\": 1}");
  CHECK_CONTAINS(run("posebake pipeline --pipeline wide.json").err, "more members than the limit of 4096");
  write("deep.json", "/* \" */" + std::string(65, '[') + std::string(65, ']'));
  CHECK_CONTAINS(run("posebake pipeline --pipeline deep.json").err, "deeper than the limit of 64");
}

}  // namespace
}  // namespace posebake::test
