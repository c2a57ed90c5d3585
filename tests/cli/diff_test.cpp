#include <nlohmann/json.hpp>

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
  for (Quat& turn : negated.rotation.cells()) turn.coeffs() *= -1;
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
      "posebake diff old new --update && posebake diff old new && diff -r -x notes.md old new && test -f "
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

}  // namespace
}  // namespace posebake::test
