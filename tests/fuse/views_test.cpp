// Views on the command line, in a batch and in the library.
#include <nlohmann/json.hpp>
#include <posebake/posebake.hpp>

#include "generator/studio.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

struct TwoPhones : Scratch {
  TwoPhones() {
    write("in/a-left.json", generator::phone_json({.start_s = 0.5, .seconds = 5}));
    write("in/a-right.json", generator::phone_json({.angle_deg = 60, .seconds = 5}));
    preamble = R"(posebake() { command posebake "$@" --set views.overlap_s=4; })";
  }

  std::string refusal(const std::string& arguments) const {
    const Ran ran = run("posebake " + arguments);
    CHECK(ran.status == 2);
    return ran.err;
  }
};

TEST_CASE_METHOD(TwoPhones, "the report and the page give each view, and the library gives the same motion") {
  output_of("posebake convert in/a-left.json --view in/a-right.json -o a.bvh --report a.json");
  const nlohmann::json views = nlohmann::json::parse(read("a.json")).at("views");
  REQUIRE(views.size() == 2);
  CHECK(views[0].at("file") == "in/a-left.json");
  CHECK(views[1].at("status") == "fused");
  CHECK_NEAR(views[1].at("offset_s").get<double>(), -0.5, 0.01);
  CHECK_NEAR(views[1].at("angle_deg").get<double>(), 60, 6);
  CHECK_NEAR(views[1].at("residual_mm").get<double>(), 10, 8);

  Pipeline pipeline;
  pipeline.set("views.files", (*this / "in/a-right.json").string()).set("views.overlap_s", "4");
  const Clip clip = pipeline.run(*this / "in/a-left.json");
  CHECK((pipeline.encode(clip, "bvh") == read("a.bvh")));

  write("<b>.json", read("in/a-right.json"));
  output_of("posebake preview in/a-left.json --view '<b>.json' -o look.html");
  const std::string page = read("look.html");
  CHECK_CONTAINS(page, R"("label":"a-left.json")");
  CHECK(page.find("<b>.json") == std::string::npos);
}

TEST_CASE_METHOD(TwoPhones, "a bad view is refused by its name, and no view is replaced") {
  const std::string convert = "convert in/a-left.json --view ";
  write("bad.json", "{");
  CHECK_CONTAINS(refusal(convert + "bad.json -o a.bvh"), "error: bad.json");
  CHECK_CONTAINS(refusal(convert + "none.json -o a.bvh"), "error: none.json");
  CHECK_CONTAINS(refusal(convert + "a --view a -o a.bvh"), "twice");
  CHECK_CONTAINS(refusal(convert + "'a|b' -o a.bvh"), "a|b");
  CHECK_CONTAINS(refusal("convert in/a-left.json --set 'views.files=1|2|3|4|5|6|7|8' -o a.bvh"),
                 "limit of 8");
  CHECK_CONTAINS(refusal(convert + "in/a-right.json -o a.bvh --report in/a-right.json"), "is an input");
  CHECK_CONTAINS(refusal("join in/a-left.json in/a-left.json --view in/a-right.json -o a.bvh"), "one take");
  write("slow.txt", generator::pos_txt(generator::track(generator::dance(25))));
  CHECK_CONTAINS(refusal(convert + "slow.txt --input-fps 0.1 -o a.bvh"), "slow.txt: lasts 2.1 hours");
  CHECK(files().size() == 4);
}

TEST_CASE_METHOD(TwoPhones, "a batch finds each take's views by a rule, and notices when one changes") {
  write("in/solo.json", read("in/a-left.json"));
  const std::string batch = "posebake batch in --out-dir out --view left=right";
  const Ran first = run(batch);
  CHECK_CONTAINS(first.err, "2 converted");
  CHECK_CONTAINS(first.err, "solo.json: converted alone");
  CHECK((read("out/a-left.bvh") != read("out/solo.bvh")));
  CHECK_CONTAINS(run(batch).err, "2 unchanged");

  write("in/a-right.json", generator::phone_json({.angle_deg = 60, .seconds = 5}, {{.choreography = 2}}));
  CHECK_CONTAINS(run(batch).err, "a-right.json is left out");
  CHECK((read("out/a-left.bvh") == read("out/solo.bvh")));
  std::filesystem::remove(*this / "in/a-right.json");
  CHECK_CONTAINS(run(batch).err, "error: in/a-right.json");

  CHECK_CONTAINS(refusal("batch in --out-dir out --view right.json"), "FROM=TO");
  CHECK_CONTAINS(refusal("batch in/solo.json --out-dir in --view .json=.bvh"), "is an input");
}

}  // namespace
}  // namespace posebake::test
