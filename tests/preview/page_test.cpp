#include <nlohmann/json.hpp>

#include "generator/estimators.hpp"
#include "generator/postures.hpp"
#include "posebake/kinematics/retime.hpp"
#include "preview/looks.hpp"
#include "support/faces.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using nlohmann::json;

/// Drives the pages in both browsers at both widths, and passes what was seen to `check`, by the pages'
/// names. The screenshots stay in the build folder, to be looked at.
void drive(const Scratch& scratch, const std::string& names, const std::function<void(const json&)>& check) {
  for (const std::string browser : {"chromium", "firefox"}) {
    const json pages = json::parse(scratch.output_of(
        fmt::format("node '{}' {} '{}' {}", (source_folder() / "tests/players/page.cjs").string(), browser,
                    build_folder().string(), names)));
    for (const int width : {0, 1}) {
      json at_width;
      for (const auto& page : pages.items()) {
        const json& seen = at_width[page.key()] = page.value().at(width);
        CAPTURE(browser, width, page.key(), seen["mouse"].dump(), seen["keyboard"].dump(),
                seen["errors"].dump());
        CHECK(seen.at("errors").empty());
        CHECK(seen.at("requests").empty());
        CHECK(seen.at("scripts") == 2);
        CHECK(seen.at("scrollsSideways") == false);
        CHECK(std::count(seen.at("mouse").begin(), seen.at("mouse").end(), true) == 6);
        CHECK(std::count(seen.at("keyboard").begin(), seen.at("keyboard").end(), true) == 7);
        CHECK(seen.at("playsFromRow") == true);
        CHECK(seen.at("opensWith").at("distrust").get<std::string>().empty());
        CHECK(seen.at("wholeRows") >= std::min<std::size_t>(5, seen.at("rows").size()));
        for (const json& row : seen.at("rows")) {
          CHECK(row.at("moved") == false);
          CHECK(row.at("tabStops") == 1);
        }
        if (browser == "chromium") CHECK(seen.at("hasWebGl") == true);
      }
      CAPTURE(browser, width);
      check(at_width);
    }
  }
}

void save_previews(const Scratch& scratch) {
  PointTracks points = generator::track(generator::dance(4));
  points.at(75, Point::LeftWrist).y() += 0.6F;
  scratch.write("<!--<script>踊り.txt", generator::pos_txt(points));
  save_green_model(scratch);
  save_two_people(scratch);
  scratch.output_of("posebake preview *.txt --frames 60:100 --set limits.enabled=false -o preview.html");
  scratch.output_of("posebake preview two.json --person all -o people.html");
  scratch.write("face.csv", generator::live_link_csv());
  scratch.write("face.vrm", vrm_with_face(1));
  scratch.output_of("posebake preview *.txt --face face.csv --avatar face.vrm -o face.html");
  scratch.write("stairs.npy", generator::npy(generator::estimated(generator::posture("stairs"), "smpl-24")));
  scratch.output_of(
      "posebake preview stairs.npy --frames 20: --avatar 緑.pmx --fps 60 --t-pose-first -o avatar.html");
}

void check_previews(const Scratch& scratch, const json& pages) {
  const json& plain = pages.at("preview");
  CHECK_CONTAINS(plain["text"], "<!--<script>踊り.txt");
  CHECK_CONTAINS(plain["text"], "How fast a standing foot moves");
  CHECK(plain["opensAt"] == "frame 60, 0.00 s");
  CHECK(plain["repair"]["clock"] == "frame 75, 0.50 s");
  CHECK_CONTAINS(plain["repair"]["name"], "replaced (left wrist), frame 75.");
  CHECK(plain["repair"]["distrust"] == "--distrust left-arm@75:75");
  const std::string mended =
      scratch.output_of("posebake info *.txt " + plain["repair"]["distrust"].get<std::string>());
  CHECK_CONTAINS(mended, "bridged (frames 75)");
  CHECK(mended.find("stray") == std::string::npos);
  CHECK(plain["greenPixels"] == 0);

  const json& avatar = pages.at("avatar");
  CHECK_CONTAINS(avatar["text"], "on 緑.pmx");
  CHECK(avatar["opensAt"] == "before the take, 0.00 s");
  CHECK((avatar["greenPixels"] > 5000) == avatar["hasWebGl"].get<bool>());
  CHECK(avatar["contactHeight"] > 0.3);

  const json& people = pages.at("people").at("rows");
  REQUIRE(people.size() == 2);
  CHECK(people[1]["name"] == "person 1105");
  CHECK(people[1]["clock"] == "frame 1, 0.03 s");
  CHECK_CONTAINS(people[1]["now"], "person 1105 is not seen");
}

void save_batch(const Scratch& scratch) {
  const std::string tail =
      "\tJOINT </script><script>alert(1)</script>\n{\nOFFSET 0 0 -9\nCHANNELS 0\n}\n\tJOINT Spine\n";
  scratch.write("in/tail.bvh", replaced(written(generator::dance(1), "bvh"), "\tJOINT Spine\n", tail));
  for (int take = 0; take < 5; ++take)
    scratch.write(fmt::format("in/noisy {}/pos.txt", take), sample("dance.txt"));
  scratch.write("in/broken/pos.txt", "<script>");
  scratch.write("in/notes.md", "Nothing moves here.");
  CHECK(scratch.run("posebake batch in --out-dir out --report batch.html").status == 1);
  CHECK_CONTAINS(scratch.read("batch.html").substr(scratch.read("batch.html").find("unknown bone")),
                 "\\u003c/script>\\u003cscript>alert");
}

void check_batch(const json& page) {
  CHECK_CONTAINS(page["text"], "failed: in/broken/pos.txt");
  CHECK_CONTAINS(page["text"], "notes.md");
  const json& rows = page.at("rows");
  REQUIRE(rows.size() == 7);
  CHECK(rows[0]["name"] == "broken/pos.txt");
  CHECK_CONTAINS(rows[5]["clock"], "frame 0");
  CHECK(rows[6]["command"] == R"(posebake preview "in/tail.bvh" -o look.html)");
}

void save_diffs(const Scratch& scratch) {
  Motion motion = generator::dance(4);
  scratch.write("<script>.bvh", written(motion, "bvh"));
  motion.rotation(77, Bone::LeftHand) *= turn_about(Vec3::UnitX(), radians(25));
  motion.hips[30].y() += 0.2F;
  scratch.write("new.bvh", written(motion, "bvh"));
  scratch.output_of("posebake convert new.bvh --fps 60 --set floor.enabled=false -o fast.bvh");
  Motion far = generator::dance(4);
  translate(far, {7, 3, -2});
  scratch.write("far.bvh", written(far, "bvh"));
  CHECK(scratch.run("posebake diff '<script>.bvh' far.bvh --html apart.html").status == 1);
  CHECK(scratch.run("posebake diff '<script>.bvh' fast.bvh --html diff.html").status == 1);

  // The page keeps every second frame of this one.
  Motion still(motion.skeleton, 30, 20'100);
  scratch.write("long.bvh", written(still, "bvh"));
  still.rotation(12'345, Bone::Head) = turn_about(Vec3::UnitX(), radians(25));
  still.hips[12'346].x() += 0.01F;
  scratch.write("nod.bvh", written(still, "bvh"));
  CHECK(scratch.run("posebake diff long.bvh nod.bvh --html long.html").status == 1);
  const std::string page = scratch.read("long.html");
  const std::size_t start = page.find("{\"table\"");
  const json show = json::parse(page.substr(start, page.find("</script>") - start)).at("shows").at(0);
  CHECK(show.at("start") == 12'346 / 2);
  CHECK(show.at("plots").at(0).at("worst").at("span") == json{12'346 / 2, 12'346 / 2 + 1});
}

void check_diff(const json& page) {
  CHECK(page["opensAt"] == "frame 30, 1.00 s");  // 200 mm are further over their tolerance than 25 degrees.
  REQUIRE(page["worst"].size() == 2);
  CHECK_CONTAINS(page["worst"][0], "(left hand)");
  CHECK_CONTAINS(page["worst"][1], "frame 30, 1.00 s In this frame: the worst distance");
}

// A browser is slow to start, so one case drives all the pages.
TEST_CASE("each page works by mouse and by keyboard, wide and narrow, in Chromium and in Firefox") {
  Scratch scratch;
  scratch.timeout_s = 900;
  save_previews(scratch);
  save_batch(scratch);
  save_diffs(scratch);
  // The sanitizers watch the pages being made, but can see nothing of a browser.
  if constexpr (POSEBAKE_SANITIZED == 1) return;
  drive(scratch, "preview avatar face people batch diff apart", [&](const json& pages) {
    check_previews(scratch, pages);
    CHECK(pages.at("preview")["closeUp"].is_null());
    CHECK_CONTAINS(pages.at("face")["closeUp"].at("text"), "blinkRight");
    CHECK(pages.at("face")["closeUp"].at("changes") == pages.at("face").at("hasWebGl"));
    check_batch(pages.at("batch"));
    check_diff(pages.at("diff"));
    for (const char* figure : {"expected", "actual"}) CHECK(pages.at("apart")["opensWith"][figure] > 10);
  });
}

}  // namespace
}  // namespace posebake::test
