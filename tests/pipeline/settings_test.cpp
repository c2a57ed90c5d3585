#include <fmt/format.h>

#include <cstdlib>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/output.hpp"
#include "posebake/pipeline/setting_table.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

/// The sentences of a setting's help as a table's cell.
std::string as_phrases(std::string text) {
  if (text.ends_with('.')) text.pop_back();
  for (std::size_t at = text.find(". "); at != std::string::npos; at = text.find(". ", at))
    text.replace(at, 3, "; " + lowercase(text.substr(at + 2, 1)));
  return text;
}

std::string table_of_settings() {
  Settings defaults;
  std::string text = "| key | default | values | meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : setting_table(defaults)) {
    const std::string value =
        std::visit([](const auto* own) { return fmt::format("{}", *own); }, setting.value);
    const std::string range = setting.most > setting.least
                                  ? fmt::format("{} to {}", setting.least, setting.most)
                                  : joined(setting.choices);
    text += fmt::format("| `{}` | {} | {} | {} |\n", setting.key, value, range,
                        as_phrases(std::string(setting.meaning)));
  }
  return text;
}

// POSEBAKE_UPDATE_GOLDEN=1 tests/run -R settings rewrites the table.
TEST_CASE("the manual lists the settings as the code has them") {
  const auto path = source_folder() / "docs/settings.md";
  const std::string page = read_file(path);
  const std::string expected = page.substr(0, page.find("| key |")) + table_of_settings();
  if (std::getenv("POSEBAKE_UPDATE_GOLDEN") != nullptr) write_file(path, expected);
  CHECK((read_file(path) == expected));
}

TEST_CASE(
    "a pipeline file of version 1 opens, and its speed of roll becomes the steadiness that did the same") {
  const Scratch scratch;
  const auto loaded = [&](const std::string& json) {
    scratch.write("pipeline.json", json);
    Settings settings;
    apply_pipeline_file(settings, scratch / "pipeline.json");
    return pipeline_json(settings);
  };
  const std::string expected = pipeline_json(settings_with({"roll.steadiness=12", "limits.bend_deg=100"}));
  CHECK_CONTAINS(expected, R"("version": 2)");
  CHECK(
      loaded(
          R"({"version": 1, "roll": {"steadiness": 3}, "limits": {"roll_deg_per_s": 570, "bend_deg": 100}})") ==
      expected);
  CHECK(loaded(expected) == expected);
  CHECK(loaded(R"({"limits": {"roll_deg_per_s": 1140.0}})") == pipeline_json({}));
  CHECK(loaded(R"({"limits": {"roll_deg_per_s": 1}})") ==
        pipeline_json(settings_with({"roll.steadiness=100"})));
  CHECK_CONTAINS(error_of([&] { loaded(R"({"version": 1, "limits": {"roll_deg_per_s": 0}})"); }),
                 "must be a number from 1");
  CHECK_CONTAINS(error_of([&] { loaded(R"({"version": 2, "limits": {"roll_deg_per_s": 570}})"); }),
                 "unknown setting");
}

TEST_CASE("every number can be set to either end of its range, and the motion stays finite") {
  const std::string take = sample("dance.txt");
  Settings defaults;
  for (const Setting& setting : setting_table(defaults)) {
    if (setting.most <= setting.least) continue;
    for (const double end : {setting.least, setting.most}) {
      CAPTURE(setting.key, end);
      const Settings settings = settings_with({"input.frames=:59", fmt::format("{}={}", setting.key, end)});
      CHECK(is_finite(bake_bytes(take, settings).takes.front().motion));
    }
  }
}

}  // namespace
}  // namespace posebake::test
