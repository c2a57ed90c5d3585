#include "posebake/preview/canvas.hpp"

#include <stb_easy_font.h>

#include "posebake/formats/io/image.hpp"

namespace posebake {

Canvas::Canvas(int width, int height, Colour background)
    : width_(width),
      height_(height),
      clip_(Pixel::Zero(), Pixel(width, height)),
      pixels_(static_cast<std::size_t>(width) * height, background) {}

void Canvas::clip(const Eigen::AlignedBox2f& box) {
  clip_ = box.intersection({Pixel::Zero(), Pixel(width_, height_)});
}

template <class Coverage>
void Canvas::paint(const Eigen::AlignedBox2f& box, Colour colour, const Coverage& coverage) {
  const Eigen::AlignedBox2f area = box.intersection(clip_);
  if (area.isEmpty()) return;
  for (int y = nearest_int(area.min().y()); y < nearest_int(area.max().y()); ++y) {
    for (int x = nearest_int(area.min().x()); x < nearest_int(area.max().x()); ++x) {
      const float share = std::clamp(coverage(Pixel(x + 0.5, y + 0.5)), 0.0F, 1.0F);
      Colour& pixel = pixels_[static_cast<std::size_t>(y) * width_ + x];
      for (std::size_t part = 0; part < pixel.size(); ++part) {
        pixel[part] = static_cast<std::uint8_t>(nearest_int(mix(pixel[part], colour[part], share)));
      }
    }
  }
}

void Canvas::fill(const Eigen::AlignedBox2f& box, Colour colour) {
  paint(box, colour, [](const Pixel& /*at*/) { return 1.0F; });
}

void Canvas::line(const Pixel& from, const Pixel& to, float width, Colour colour) {
  const Pixel margin = Pixel::Constant(width / 2 + 1);
  const Pixel way = to - from;
  paint({from.cwiseMin(to) - margin, from.cwiseMax(to) + margin}, colour, [&](const Pixel& at) {
    const float along = std::clamp((at - from).dot(way) / std::max(way.squaredNorm(), 1e-6F), 0.0F, 1.0F);
    return width / 2 + 0.5F - (at - from - along * way).norm();
  });
}

void Canvas::text(const Pixel& top_left, std::string text, Colour colour) {
  constexpr float kZoom = 2;
  struct Corner {
    float x, y, z;
    std::uint32_t colour;
  };
  std::vector<std::array<Corner, 4>> strokes(text.size() * 20);
  const int count = stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                        static_cast<int>(strokes.size() * sizeof strokes[0]));
  for (int index = 0; index < count; ++index) {
    const auto corner = [&](std::size_t which) -> Pixel {
      return top_left + kZoom * Pixel(strokes[index][which].x, strokes[index][which].y);
    };
    fill({corner(0), corner(2)}, colour);
  }
}

std::string Canvas::png() const { return png_of(pixels_.data(), width_, height_, 3); }

}  // namespace posebake
