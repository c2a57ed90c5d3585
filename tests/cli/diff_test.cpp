#include <nlohmann/json.hpp>

#include "generator/estimators.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/retime.hpp"
#include "support/motions.hpp"
#include "support/pmx.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using nlohmann::json;

struct WithMotion : Scratch {
  WithMotion() { write("a.bvh", written(motion, "bvh")); }

  Ran against(const Motion& other, const std::string& format = "bvh", const std::string& flags = "") const {
    write("b." + format, written(other, format));
    return run("posebake diff a.bvh b." + format + ' ' + flags);
  }

  Motion motion = generator::dance(8);
};

TEST_CASE_METHOD(WithMotion, "diff catches one bone turned by 1 degree in one frame, and names both") {
  for (const Bone bone : motion.skeleton.bones()) {
    Motion changed = motion;
    changed.rotation(123, bone) *= turn_about(Vec3::UnitX(), radians(1));
    const Ran ran = against(changed);
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.out, ": " + name_of(bone) + " is turned by 1.00 degrees in frame 123");
    CHECK(run("posebake diff a.bvh b.bvh --max-angle 1.1 --max-distance 20").status == 0);
  }
}

TEST_CASE_METHOD(WithMotion, "formats, rates, units and signs do not count") {
  Motion negated = motion;
  generator::for_each_value(negated.rotation, [&](Quat& turn) { turn.coeffs() *= -1; });
  for (const char* format : {"vmc", "vrma", "glb"}) CHECK(against(negated, format).status == 0);
  for (const double fps : {24.0, 50.0, 60.0}) CHECK(against(resampled(motion, fps)).status == 0);
  output_of("posebake convert a.bvh --output-unit in --names mixamo -o c.bvh && posebake diff a.bvh c.bvh");
  const Ran vmd = against(motion, "vmd", "--max-angle 25 --max-distance 40");
  CHECK_CONTAINS(vmd.out, "same: ");
  CHECK_CONTAINS(vmd.out, "the rest skeletons differ");
}

TEST_CASE_METHOD(WithMotion, "a shift, a different length and a missing bone are differences") {
  Motion sunk = motion;
  for (Vec3& hips : sunk.hips) hips.y() -= 0.3F;
  const json report = json::parse(against(sunk, "bvh", "--json").out);
  CHECK(report["same"] == false);
  CHECK_NEAR(report["files"][0]["distance_mm"]["value"].get<double>(), 300, 0.01);
  Motion shorter = motion;
  crop(shorter, {0, 239});
  CHECK_CONTAINS(against(shorter).out, "the length is 7.967 s (239 frames), not 8.000 s");
  write("b.bvh", replaced(read("a.bvh"), "LeftToes", "Claw"));
  CHECK_CONTAINS(run("posebake diff a.bvh b.bvh").out, "LeftToes is only in the expected motion");
  CHECK(run("posebake diff a.bvh none.bvh").status == 2);
}

TEST_CASE_METHOD(WithMotion,
                 "folders compare file by file, as JUnit too, and --update accepts the new results") {
  for (const char* name :
       {"old/same.bvh", "new/same.bvh", "old/gone.bvh", "new/d/<&\"踊.bvh", "old/d/changed.bvh"})
    write(name, read("a.bvh"));
  write("new/d/changed.bvh", written(generator::dance(1), "bvh"));
  write("old/notes.md", "kept");
  const Ran ran = run("posebake diff old new --junit d.xml");
  CHECK(ran.status == 1);
  CHECK_CONTAINS(ran.out, "1 same, 1 different, 1 missing, 1 unexpected");
  CHECK(output_of("xmllint --xpath 'concat(count(//failure), //testcase[1]/@name)' d.xml")
            .starts_with("3d/<&\"踊.bvh"));
  output_of(
      "posebake diff old new --update --prune && posebake diff old new && diff -r -x notes.md old new && "
      "test -f "
      "old/notes.md");
  write("new/same.bvh", "HIERARCHY\nbroken");
  CHECK(run("posebake diff old new --update").status == 2);
  CHECK(read("old/same.bvh") == read("a.bvh"));
}

// POSEBAKE_UPDATE_GOLDEN=1 tests/run -R cli/diff accepts a change that is meant.
TEST_CASE("retargeting gives the golden files") {
  const Scratch scratch;
  scratch.write("take.bvh", written(generator::dance(), "bvh"));
  scratch.write("short.vrm", vrm_of(with_bone_roll(shaped_rig(0.7F, 5), 1), 1));
  scratch.write("tall.bvh", bvh_of(shaped_rig(1.2F, 45), [](const std::string& name) { return name; }));
  scratch.write("model.pmx", pmx_of(semi_standard_mmd_rig()));
  scratch.output_of(
      "mkdir out; convert() { posebake convert take.bvh --frames 255:300 --set keys.enabled=false --avatar "
      "$1 -o out/$2; }\n"
      "convert short.vrm short.vrma && convert tall.bvh tall.bvh && convert model.pmx model.vmd");
  scratch.output_of(fmt::format("posebake diff '{}' out ${{POSEBAKE_UPDATE_GOLDEN:+--update}}",
                                (source_folder() / "tests/golden").string()));
}

TEST_CASE_METHOD(WithMotion,
                 "the options of a conversion apply to the joints, and not again to its golden file") {
  write("pos.txt", sample("dance.txt"));
  output_of("posebake convert pos.txt -o plain.bvh");
  for (const char* flags : {"--mirror", "--frames 30:209", "--t-pose-first", "--input-fps 25"}) {
    CAPTURE(flags);
    output_of(
        fmt::format("posebake convert pos.txt {0} --input-up z -o golden.bvh && "
                    "posebake diff golden.bvh pos.txt {0} --input-up z --from pos-txt",
                    flags));
    CHECK(run(fmt::format("posebake diff plain.bvh pos.txt {}", flags)).status == 1);
  }
}

TEST_CASE_METHOD(WithMotion, "a diff's report replaces no avatar and no pipeline") {
  write("rig.bvh", read("a.bvh"));
  write("mine.json", "{}");
  CHECK_CONTAINS(run("posebake diff a.bvh a.bvh --avatar rig.bvh --junit rig.bvh").err, "is an input");
  CHECK_CONTAINS(run("posebake diff a.bvh a.bvh --pipeline mine.json --html mine.json").err, "is an input");
}

TEST_CASE_METHOD(WithMotion, "--update deletes only with --prune, and never a character") {
  for (const char* name : {"old/gone.bvh", "old/rig.bvh", "new/take.bvh"}) write(name, read("a.bvh"));
  write("old/model.glb", vrm_of(shaped_rig(), 1));
  CHECK(run("posebake diff old new --prune").status == 2);
  const Ran ran = run("posebake diff old new --update");
  CHECK(ran.status == 0);
  CHECK_CONTAINS(ran.err, "2 files without an actual one kept");
  CHECK(output_of("echo $(ls -A old)") == "gone.bvh model.glb rig.bvh take.bvh\n");
  output_of(
      "posebake diff old new --update --prune --avatar old/rig.bvh && posebake diff old new --avatar "
      "old/rig.bvh");
  CHECK(output_of("echo $(ls -A old)") == "model.glb rig.bvh take.bvh\n");
  write("new/rig.bvh", written(generator::dance(1), "bvh"));
  CHECK_CONTAINS(run("posebake diff old new --update --avatar old/rig.bvh").err, "old/rig.bvh: is an input");
  CHECK(read("old/rig.bvh") == read("a.bvh"));
}

TEST_CASE_METHOD(WithMotion, "folders that hold each other are refused, however they are named") {
  write("out/take.bvh", read("a.bvh"));
  output_of("ln -s . here");
  const std::vector<std::string> before = files();
  for (const char* folders : {". out", "out .", "out out/", "here out", "out/new out"})
    CHECK_CONTAINS(run(fmt::format("posebake diff {} --update --prune", folders)).err, "one holds the other");
  CHECK(files() == before);
}

TEST_CASE_METHOD(WithMotion, "an update that cannot be written changes nothing") {
  for (const char* name : {"old/a-gone.bvh", "old/b.bvh", "old/z.bvh"})
    write(name, written(generator::dance(0.2), "bvh"));
  for (const char* name : {"new/b.bvh", "new/c/d/e.bvh"}) write(name, written(generator::dance(0.1), "bvh"));
  write("new/z.bvh", read("a.bvh"));
  output_of("cp -r old before");
  const Ran ran = run("ulimit -f 40; posebake diff old new --update --prune");
  CHECK(ran.status == 2);
  CHECK_CONTAINS(ran.err, "old/z.bvh: cannot be written");
  output_of("diff -r before old");
}

TEST_CASE_METHOD(WithMotion, "a bone of another length is a difference within one format") {
  Motion longer = motion;
  longer.skeleton.offset[Bone::LeftHand] *= 2;
  for (const std::string format : {"bvh", "glb", "fbx", "vrma", "vmc"}) {
    write("c." + format, written(motion, format));
    write("d." + format, written(longer, format));
    CHECK_CONTAINS(run(fmt::format("posebake diff c.{0} d.{0}", format)).out,
                   "different: the bone that ends at LeftHand is");
  }
  Motion taller = motion;
  taller.skeleton.tip[Bone::Head] *= 2;
  CHECK_CONTAINS(against(taller).out, "different: the length of Head is");
}

TEST_CASE("one take's outputs agree in every format, at any rate, as a loop, and on a character") {
  const Scratch scratch;
  scratch.write("take.bvh", written(generator::dance(4), "bvh"));
  scratch.write("zero.vrm", vrm_of(shaped_rig(0.8F), 0));
  scratch.write("model.pmx", pmx_of(semi_standard_mmd_rig()));
  // As in CMU's files, clavicles have no length and a thumb has one bone.
  Rig sparse = shaped_rig();
  for (const Side side : kSides)
    sparse.nodes[sparse.node_of[on(side, Bone::LeftShoulder)]].position =
        sparse.node(Bone::UpperChest).position;
  std::string text = bvh_of(sparse, [](const std::string& name) { return name; });
  for (const char* name : {"Intermediate", "Distal"})
    text = replaced(text, std::string("Thumb") + name, "Nail");
  scratch.write("sparse.bvh", text);
  for (const char* flags : {"--fps 0.5", "--fps 7.5", "--fps 12.345", "--fps 29.97", "--fps 1000 --frames :5",
                            "--fps 5 --frames :0", "--make-loop", "--avatar zero.vrm", "--avatar model.pmx",
                            "--avatar sparse.bvh"}) {
    scratch.output_of(
        fmt::format("posebake convert take.bvh {} -o a.bvh -o a.glb -o a.fbx -o a.vrma -o a.vmc", flags));
    if (std::string_view(flags).ends_with("sparse.bvh"))
      scratch.output_of(
          "mv a.bvh b.bvh; posebake convert b.bvh -o a.bvh -o a.glb -o a.fbx -o a.vrma -o a.vmc");
    for (const char* format : {"glb", "fbx", "vrma", "vmc"}) {
      CAPTURE(flags);
      CHECK_CONTAINS(scratch.run(fmt::format("posebake diff a.bvh a.{}", format)).out, ": same: ");
    }
  }
}

/// Two people dance side by side. `change` is made to the second.
std::string pair_dancing(const std::function<void(Motion&)>& change) {
  Motion second = generator::dance(2);
  translate(second, {2, 0, 0});
  change(second);
  return generator::mmpose_json({generator::dance(2), second});
}

TEST_CASE("diff sees the second person of joints and of a scene, and convert writes everyone") {
  const Scratch scratch;
  scratch.write("a.json", pair_dancing([](Motion& /*motion*/) {}));
  scratch.write("b.json", pair_dancing([](Motion& motion) {
                  for (int frame = 0; frame < motion.frames(); ++frame)
                    motion.rotation(frame, Bone::LeftUpperArm) *= turn_about(Vec3::UnitZ(), radians(40));
                }));
  scratch.write("model.pmx", pmx_of(semi_standard_mmd_rig()));
  scratch.write("odd.vrm", vrm_of(shaped_rig(0.8F), 0));
  const std::string flags = GENERATE("", "--avatar model.pmx", "--avatar odd.vrm");
  scratch.output_of(
      fmt::format("set -e; for take in a b; do posebake convert $take.json {0} --person all --one-file -o "
                  "$take.glb -o $take.fbx; done\n"
                  "posebake convert b.json {0} --person all -o own.glb",
                  flags));
  for (const std::string format : {"json", "glb", "fbx"}) {
    CAPTURE(flags, format);
    const json file =
        json::parse(scratch.run(fmt::format("posebake diff a.{0} b.{0} --json", format)).out)["files"][0];
    CHECK(file["status"] == "different");
    CHECK(file["angle_deg"]["value"] > 30);
    CHECK_CONTAINS(file["text"].get<std::string>(),
                   "person " + file["angle_deg"]["person"].get<std::string>() + ": ");
    if (format == "json") continue;
    scratch.output_of(
        fmt::format("set -e; posebake convert b.{} --person all -o back.bvh\n"
                    "for id in 1 2; do posebake diff own.person-$id.glb back.person-$id.bvh; done",
                    format));
    CHECK_CONTAINS(scratch.run("posebake diff own.person-1.glb b." + format).out,
                   "person 2 is only in the actual file");
  }
  scratch.output_of("set -e; posebake diff a.glb b.fbx --update; posebake diff a.glb b.fbx");
  CHECK_CONTAINS(scratch
                     .run("posebake diff own.person-1.glb b.glb --update; posebake convert b.glb -o one.bvh; "
                          "posebake diff one.bvh b.glb --update")
                     .err,
                 "cannot hold all");
}

TEST_CASE("the page opens on what is furthest over its tolerance") {
  const Scratch scratch;
  const Motion motion = generator::dance(2);
  Motion turned = motion;
  turned.rotation(10, Bone::Head) *= turn_about(Vec3::UnitY(), radians(20));
  Motion moved = motion;
  moved.hips[20].x() += 0.01F;
  for (const char* name : {"old/moved.bvh", "old/turned.bvh"}) scratch.write(name, written(motion, "bvh"));
  scratch.write("new/moved.bvh", written(moved, "bvh"));
  scratch.write("new/turned.bvh", written(turned, "bvh"));
  const auto first_frame = [&](const std::string& flags) {
    const std::string page =
        scratch.output_of("posebake diff old new --html a.html " + flags + " >log; cat a.html");
    const std::size_t start = page.find("{\"table\"");
    return json::parse(page.substr(start, page.find("</script>") - start))["shows"][0]["start"].get<int>();
  };
  CHECK(first_frame("") == 10);
  CHECK(first_frame("--max-angle 15") == 20);
}

}  // namespace
}  // namespace posebake::test
