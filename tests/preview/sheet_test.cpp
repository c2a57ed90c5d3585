#include <stb_image.h>

#include <nlohmann/json.hpp>

#include "posebake/interpret/labels.hpp"
#include "posebake/preview/page.hpp"
#include "preview/looks.hpp"
#include "support/faces.hpp"

namespace posebake::test {
namespace {

using Box = Eigen::AlignedBox2i;

/// A PNG, as stb reads it.
struct Picture {
  explicit Picture(const std::filesystem::path& file)
      : pixels(stbi_load(file.c_str(), &width, &height, nullptr, 3), stbi_image_free) {
    REQUIRE(pixels);
  }

  /// Around those pixels of `area` whose red, green and blue pass the test.
  Box bounds(const Box& area, const std::function<bool(Colour)>& is_wanted) const {
    Box found;
    for (int y = area.min().y(); y < area.max().y(); ++y) {
      for (int x = area.min().x(); x < area.max().x(); ++x) {
        const stbi_uc* pixel = pixels.get() + std::size_t{3} * (y * width + x);
        if (is_wanted({pixel[0], pixel[1], pixel[2]})) found.extend(Eigen::Vector2i(x, y));
      }
    }
    return found;
  }
  /// The front views of a sheet with one band.
  Box fronts() const { return {Eigen::Vector2i(0, 50), Eigen::Vector2i(width, 350)}; }

  int width = 0;
  int height = 0;
  std::unique_ptr<stbi_uc, void (*)(void*)> pixels;
};

bool is_green(Colour colour) { return colour[0] < 20 && colour[1] > 80 && colour[2] < 20; }

TEST_CASE("the sheet shows a raised left hand in blue, on the right of the front view") {
  const Scratch scratch;
  scratch.write("pos.txt", generator::pos_txt(generator::track(generator::animate(
                               9, [](Poser& pose) { pose.arm(Side::Left, -60, 0, 0, 0); }))));
  scratch.output_of("posebake preview pos.txt --poses 1 --overlay none -o sheet.png");
  const Picture sheet(scratch / "sheet.png");
  const Box above_the_feet(Eigen::Vector2i(0, 70), Eigen::Vector2i(sheet.width, 290));
  const Box left = sheet.bounds(above_the_feet, [](Colour c) { return c[0] == 0 && c[2] > c[1]; });
  const Box right = sheet.bounds(above_the_feet, [](Colour c) { return c[2] == 0 && c[0] > c[1]; });
  REQUIRE((!left.isEmpty() && !right.isEmpty()));
  CHECK(left.min().x() > right.max().x());
  CHECK(left.max().y() + 20 < right.min().y());
}

TEST_CASE("the sheet shows an avatar in its texture, from its soles to the top of a big head") {
  const Scratch scratch;
  save_green_model(scratch);
  scratch.write("take.bvh", written(generator::dance(1), "bvh"));
  scratch.output_of("posebake preview take.bvh --avatar 緑.pmx --poses 1 -o sheet.png");
  const Picture sheet(scratch / "sheet.png");
  const Box body = sheet.bounds(sheet.fronts(), is_green);
  CHECK_NEAR(body.min().y(), 78, 4);
  CHECK_NEAR(body.max().y(), 331, 3);

  std::filesystem::remove(scratch / "green.png");
  CHECK_CONTAINS(scratch.run("posebake preview take.bvh --avatar 緑.pmx -o white.png").err,
                 "green.png\" of the avatar 緑.pmx");
  const Picture white(scratch / "white.png");
  CHECK(white.bounds(white.fronts(), is_green).isEmpty());
}

TEST_CASE("the sheet and the page have a close-up only where there is a face") {
  const Scratch scratch;
  scratch.write("take.json", scored_json());
  scratch.write("me.vrm", vrm_with_face(1));
  for (const char* format : {"png", "html"}) {
    const std::string preview = "posebake preview take.json --avatar me.vrm ";
    scratch.output_of(preview + "-o face." + format);
    scratch.output_of(preview + "--set face.enabled=false --set face.blinks=false -o none." + format);
  }
  CHECK(Picture(scratch / "face.png").height > Picture(scratch / "none.png").height + 100);
  CHECK_CONTAINS(scratch.read("face.html"), "blinkRight");
  CHECK(scratch.read("none.html").find("blinkRight") == std::string::npos);
}

TEST_CASE("the sheet shows each person in a colour, once they have come") {
  const Scratch scratch;
  save_two_people(scratch);
  scratch.output_of("posebake preview two.json --person all --poses 2 --overlay none -o sheet.png");
  const Picture sheet(scratch / "sheet.png");
  const auto is_sky_blue = [](Colour c) {
    return c[0] > 50 && c[2] > 2.6 * c[0] && c[2] < 2.8 * c[0] && c[1] > 2 * c[0];
  };
  const Box trunk = sheet.bounds({Eigen::Vector2i(0, 130), Eigen::Vector2i(sheet.width, 160)}, is_sky_blue);
  REQUIRE(!trunk.isEmpty());
  CHECK(trunk.center().x() > sheet.width / 2);
}

TEST_CASE("an outside reader plays the GIF for as long as the take lasts") {
  const Scratch scratch;
  save_green_model(scratch);
  scratch.write("pos.txt", sample("dance.txt"));
  scratch.output_of("posebake preview pos.txt --avatar 緑.pmx --frames 30:59 --fps 60 --compare -o look.gif");
  const auto played = nlohmann::json::parse(scratch.output_of(
      fmt::format("node '{}' look.gif", (source_folder() / "tests/players/gif.cjs").string())));
  CHECK(played.at("pictures") == 30);
  CHECK(played.at("different") == 30);
  CHECK(played.at("centiseconds") == 100);
  CHECK(played.at("repeats") == true);
  CHECK(played.at("greenPixels") > 10'000);
  CHECK_CONTAINS(scratch.run("posebake preview pos.txt --overlay bones -o a.png").err, "use none, skeleton");
  CHECK_CONTAINS(scratch.run("posebake preview - --compare -o a.png < pos.txt").err, "needs a file");
}

TEST_CASE("a long id has a short label, which --person takes") {
  CHECK(short_label("12", {"12", "72057594037931112"}) == "12");
  CHECK(short_label("72057594037931101", {"72057594037931101", "72057594037941101"}) == "31101");
  const Scratch scratch;
  save_two_people(scratch);
  CHECK_CONTAINS(scratch.output_of("posebake info two.json"), "1105 (id 72057594037931105)");
  CHECK(scratch.output_of("posebake convert two.json --person 1105 --to bvh -o -") ==
        scratch.output_of("posebake convert two.json --person 72057594037931105 --to bvh -o -"));
}

TEST_CASE("a shell reads a name in a page's command as that name") {
  const Scratch scratch;
  for (const std::string name : {"a b.txt", "踊り$(id).txt", "it's `x` \"y\".txt"})
    CHECK(scratch.output_of("printf %s " + shell_word(name)) == name);
}

}  // namespace
}  // namespace posebake::test
