#include <fmt/format.h>
#include <fmt/ranges.h>

#include "posebake/core/text.hpp"
#include "posebake/formats/pos_txt/row.hpp"
#include "support/motions.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

std::string clean_text() { return generator::pos_txt(generator::track(generator::dance(1))); }
/// Each entry with `label(entry)` in place of its own.
std::string relabelled(const std::string& text, const std::function<std::string(int)>& label) {
  std::string result;
  for (const std::string_view line : split(trimmed(text), '\n')) {
    const auto entries = split(line, ',');
    for (int entry = 0; entry < 17; ++entry) {
      const std::string_view words = trimmed(entries[entry]);
      result += fmt::format("{}{}, ", label(entry), words.substr(words.find(' ') + 1));
    }
    result += '\n';
  }
  return result;
}

TEST_CASE("pos.txt is millimetres with Z up, and faces -Y") {
  const Motion motion = bake_bytes(generator::pos_txt(generator::track(generator::animate(
                                       1, [](Poser& pose) { pose.hips() += Vec3(0.5F, 0, 2); }))),
                                   preset("raw"))
                            .takes.front()
                            .motion;
  CHECK(motion.hips[0].isApprox(Vec3(0.5F, 0.895F, 2), 1e-4F));
}

TEST_CASE("a number with any count of digits has the value that the C library gives it") {
  generator::Random random(5);
  for (int round = 0; round < 100; ++round) {
    std::vector<std::string> words;
    for (int at = 0; at < PosRow::kBareNumbers; ++at) {
      const double number = random.normal() * std::pow(10.0, random.uniform(-9, 9));
      words.push_back(at % 7 == 0 ? fmt::format("{:e}", number)
                                  : fmt::format("{:.{}f}", number, (round + at) % 21));
    }
    PosRow row;
    row.parse(fmt::format("{}", fmt::join(words, " ")));
    REQUIRE(row.is_whole());
    Sighting sighting;
    sighting.position.resize(PosRow::kEntries);
    row.copy_to(sighting);
    for (int at = 0; at < PosRow::kBareNumbers; ++at) {
      const double exact = std::stod(words[at]);
      CHECK_NEAR(sighting.position[at / 3][at % 3], exact, 2e-7 * std::abs(exact));
    }
  }
}

TEST_CASE("however a pos.txt was saved, it gives the same bytes") {
  const std::string text = clean_text();
  std::map<std::string, std::string> variants = saved_variants(text);
  variants["labels 0 to 16"] = relabelled(text, [](int entry) { return fmt::format("{} ", entry); });
  variants["no labels"] = relabelled(text, [](int) { return ""; });
  variants["tabs"] = replaced(replaced(text, ", ", "\t"), " ", "\t");
  variants["commas alone"] = replaced(replaced(text, ", ", ","), " ", ",");
  variants["decimal commas"] = replaced(replaced(text, ",", ";"), ".", ",");
  variants["decimal commas and commas"] = replaced(text, ".", ",");
  variants["exponents"] = replaced(text, ",", "E+00,");
  variants["no trailing comma"] = replaced(text, ", \n", "\n");
  variants["a title"] = "踊り take 3\n" + text;
  const std::string expected = as_bvh(text);
  for (const auto& variant : variants) {
    CAPTURE(variant.first);
    CHECK((as_bvh(variant.second) == expected));
  }
}

TEST_CASE("a last line that is cut anywhere costs that frame and a warning") {
  const std::string text = clean_text();
  const std::size_t last_line = text.rfind('\n', text.size() - 2) + 1;
  for (std::size_t end = last_line + 1; end < text.size() - 2; ++end) {
    CAPTURE(end - last_line);
    const Baked baked = bake_bytes(text.substr(0, end), preset("raw"));
    REQUIRE(baked.takes.front().motion.frames() == 29);
    REQUIRE(note_of(baked, "cut_short").warning);
  }
}

TEST_CASE("a bad line is an error that names its place and cause") {
  const std::string text = clean_text();
  const std::string line = text.substr(0, text.find('\n') + 1);
  const auto error = [&](const std::string& bad) {
    return error_of([&] { bake_bytes(line + line + bad + line); });
  };
  CHECK(error(line.substr(0, line.find(", 27 ")) + '\n') ==
        "take:3: expected 68 numbers (17 entries of label x y z), found 64");
  CHECK(error(replaced(line, ", 12 ", ", 12 x")).starts_with("take:3: \"x"));
  CHECK(error(replaced(line, ", 12 ", ", 11 ")) == "take:3: entry 8 is labelled 11, not 12");
  CHECK_CONTAINS(error(std::string(3 << 20, '1') + '\n'), "take:3: the line is longer than");
}

TEST_CASE("the root shows how much travel a source has") {
  const auto travel = [](const Vec3& axes) {
    PointTracks tracks = generator::track(generator::dance(4));
    generator::centre(tracks, axes);
    const Baked baked = bake_bytes(generator::pos_txt(tracks));
    CHECK(note_of(baked, "missing_points").count == 0);
    return baked.source.traits.travel;
  };
  CHECK(travel(Vec3::Zero()) == Travel::Full);
  CHECK(travel(Vec3::UnitZ()) == Travel::NoDepth);
  CHECK(travel(Vec3::Ones()) == Travel::None);
}

}  // namespace
}  // namespace posebake::test
