#include "posebake/preview/canvas.hpp"

#include <label_font.h>
#include <stb_truetype.h>

#include "posebake/core/text.hpp"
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
      blend(x, y, colour, std::clamp(coverage(Pixel(x + 0.5, y + 0.5)), 0.0F, 1.0F));
    }
  }
}

void Canvas::blend(int x, int y, Colour colour, float share) {
  Colour& pixel = pixels_[static_cast<std::size_t>(y) * width_ + x];
  for (std::size_t part = 0; part < pixel.size(); ++part)
    pixel[part] = static_cast<std::uint8_t>(nearest_int(mix(pixel[part], colour[part], share)));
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

float Canvas::text(const Pixel& top_left, const std::string& text, Colour colour) {
  constexpr float kEmPixels = 14;
  constexpr float kBaselinePixels = 15;
  stbtt_fontinfo font;
  stbtt_InitFont(&font, posebake_label_font, 0);
  const float scale = stbtt_ScaleForMappingEmToPixels(&font, kEmPixels);
  float pen = 0;
  for (const char32_t character : to_path(printable(text)).u32string()) {
    const int glyph = stbtt_FindGlyphIndex(&font, static_cast<int>(character));
    Eigen::Vector2i low;
    Eigen::Vector2i high;
    stbtt_GetGlyphBitmapBox(&font, glyph, scale, scale, &low.x(), &low.y(), &high.x(), &high.y());
    const Eigen::Vector2i size = high - low;
    std::vector<unsigned char> ink(size.prod() + 1);
    stbtt_MakeGlyphBitmap(&font, ink.data(), size.x(), size.y(), size.x(), scale, scale, glyph);
    const Pixel corner = (top_left + Pixel(pen, kBaselinePixels) + low.cast<float>()).array().round();
    paint({corner, corner + size.cast<float>()}, colour, [&](const Pixel& at) {
      const Eigen::Vector2i in_glyph = (at - corner).cast<int>();
      return static_cast<float>(ink[in_glyph.y() * size.x() + in_glyph.x()]) / 255;
    });
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
    pen += scale * static_cast<float>(advance);
  }
  return pen;
}

std::string Canvas::png() const { return png_of(pixels_.data(), width_, height_, 3); }

}  // namespace posebake
