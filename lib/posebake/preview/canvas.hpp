// A small anti-aliased drawing surface that saves as PNG.
#pragma once

#include <string>
#include <vector>

#include "posebake/core/math.hpp"

namespace posebake {

using Pixel = Eigen::Vector2f;  ///< From the top left corner, to the right and down.
using Colour = std::array<std::uint8_t, 3>;

class Canvas {
 public:
  Canvas(int width, int height, Colour background);

  /// Later drawing stays within this box.
  void clip(const Eigen::AlignedBox2f& box);
  void fill(const Eigen::AlignedBox2f& box, Colour colour);
  /// With round ends; a dot where both ends are one.
  void line(const Pixel& from, const Pixel& to, float width, Colour colour);
  /// ASCII, about 14 pixels high.
  void text(const Pixel& top_left, std::string text, Colour colour);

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
