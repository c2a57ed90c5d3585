#define STBI_ONLY_PNG
#include <stb_image.h>

#include "support/motions.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

TEST_CASE("the sheet is a PNG that shows a raised left arm in blue, on the right of the front view") {
  const Scratch scratch;
  scratch.write("pos.txt", generator::pos_txt(generator::track(generator::animate(
                               9, [](Poser& pose) { pose.arm(Side::Left, -60, 0, 0, 0); }))));
  scratch.output_of("posebake preview pos.txt --poses 3 -o sheet.png");
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load((scratch / "sheet.png").c_str(), &width, &height, nullptr, 3), stbi_image_free);
  REQUIRE(pixels);
  CHECK(width == 600);

  // The topmost pixel of a colour in the first cell, below the legend.
  const auto topmost = [&](std::array<stbi_uc, 3> colour) {
    for (std::size_t y = 30; y < 320; ++y) {
      for (std::size_t x = 0; x < 200; ++x) {
        if (std::equal(colour.begin(), colour.end(), pixels.get() + 3 * (y * width + x)))
          return std::pair(x, y);
      }
    }
    return std::pair<std::size_t, std::size_t>();
  };
  const auto left = topmost({0, 114, 178});
  const auto right = topmost({230, 120, 0});
  CHECK(left.first > 130);
  CHECK(left.second + 50 < right.second);
}

}  // namespace
}  // namespace posebake::test
