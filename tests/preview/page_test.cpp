#include <nlohmann/json.hpp>

#include "support/motions.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using nlohmann::json;

/// The screenshot stays in the build folder, to be looked at.
json driven(const Scratch& scratch, const std::string& name) {
  const json seen = json::parse(scratch.output_of(
      fmt::format("node '{}' {}.html '{}'", (source_folder() / "tests/players/page.cjs").string(), name,
                  (program().parent_path() / (name + ".png")).string())));
  CHECK(seen["errors"].empty());
  CHECK(seen["requests"] == 1);
  CHECK(seen["scripts"] == 2);
  CHECK(seen["stepsTo"] == "frame 6, 0.20 s");
  CHECK(seen["hasOverlay"] == true);
  CHECK(seen["orbits"] == true);
  return seen;
}

TEST_CASE("the preview's page plays, and a file's name stays text") {
  const Scratch scratch;
  scratch.write("<!--<script>踊り.txt", sample("dance.txt"));
  scratch.output_of("posebake preview *.txt -o preview.html");
  CHECK_CONTAINS(driven(scratch, "preview")["text"], "<!--<script>踊り.txt");
}

TEST_CASE("the batch's page lists the worst first, and a bone's name stays text") {
  const Scratch scratch;
  const std::string tail =
      "\tJOINT </script><script>alert(1)</script>\n{\nOFFSET 0 0 -9\nCHANNELS 0\n}\n\tJOINT Spine\n";
  scratch.write("in/tail.bvh", replaced(written(generator::dance(1), "bvh"), "\tJOINT Spine\n", tail));
  scratch.write("in/noisy/pos.txt", sample("dance.txt"));
  scratch.write("in/broken/pos.txt", "<script>");
  CHECK(scratch.run("posebake batch in --out-dir out --report batch.html").status == 1);
  const std::string text = driven(scratch, "batch")["text"];
  CHECK(text.rfind("broken/pos.txt") < text.rfind("noisy/pos.txt"));
  CHECK(text.rfind("noisy/pos.txt") < text.rfind("tail.bvh"));
  CHECK_CONTAINS(scratch.read("batch.html").substr(scratch.read("batch.html").find("unknown bone")),
                 "\\u003c/script>\\u003cscript>alert");
}

TEST_CASE("the diff's page opens at the worst frame") {
  const Scratch scratch;
  Motion motion = generator::dance(4);
  scratch.write("<script>.bvh", written(motion, "bvh"));
  motion.rotation(77, Bone::LeftUpperArm) *= turn_about(Vec3::UnitZ(), radians(25));
  scratch.write("new.bvh", written(motion, "bvh"));
  CHECK(scratch.run("posebake diff '<script>.bvh' new.bvh --html diff.html").status == 1);
  CHECK(driven(scratch, "diff")["opensAt"] == "frame 77, 2.57 s");
}

}  // namespace
}  // namespace posebake::test
