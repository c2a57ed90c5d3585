// A small anti-aliased drawing surface that saves as PNG.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/math.hpp"
#include "posebake/core/side.hpp"

namespace posebake {

using Pixel = Eigen::Vector2f;  ///< From the top left corner, to the right and down.
using Colour = std::array<std::uint8_t, 3>;

inline constexpr Colour kPaper{255, 255, 255};
inline constexpr Colour kInk{60, 64, 72};
/// Blue and orange, which most colour-blind people can tell apart.
inline constexpr PerSide<Colour> kSideColours{{Colour{0, 114, 178}, Colour{230, 120, 0}}};
inline constexpr Colour kPlantedColour{0, 158, 115};
inline constexpr Colour kInputColour{176, 48, 144};

class Canvas {
 public:
  Canvas(int width, int height, Colour background);

  /// Later drawing stays within this box.
  void clip(const Eigen::AlignedBox2f& box);
  void fill(const Eigen::AlignedBox2f& box, Colour colour);
  /// With round ends; a dot where both ends are one.
  void line(const Pixel& from, const Pixel& to, float width, Colour colour);
  /// One line of Latin or Japanese text, 20 pixels high. Returns its width.
  float text(const Pixel& top_left, const std::string& text, Colour colour);
  /// Mixes `share` of the colour into one pixel, which must be on the canvas.
  void blend(int x, int y, Colour colour, float share);

  /// Row by row, from the top.
  const std::vector<Colour>& pixels() const { return pixels_; }
  std::string png() const;

 private:
  template <class Coverage>
  void paint(const Eigen::AlignedBox2f& box, Colour colour, const Coverage& coverage);

  int width_;
  int height_;
  Eigen::AlignedBox2f clip_;
  std::vector<Colour> pixels_;
};

}  // namespace posebake
