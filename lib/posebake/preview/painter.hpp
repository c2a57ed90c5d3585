// One frame of a show as a picture: the floor, the bodies, their overlays and their labels.
#pragma once

#include "posebake/preview/close_up.hpp"
#include "posebake/preview/raster.hpp"

namespace posebake {

class Painter {
 public:
  /// Chooses one scale at which everyone fits a picture of that height in each of `frames`, seen with each of
  /// `rights` running to the right. `show` must outlive this.
  Painter(const Show& show, const std::vector<int>& frames, const std::vector<Vec3>& rights, int height);

  int width() const { return width_; }
  /// `caption` follows the frame's number.
  void paint(Canvas& canvas, const Pixel& corner, int frame, const Vec3& right,
             const std::string& caption) const;
  /// A figure's face in that box, over the names of its strongest expressions.
  void paint_face(Canvas& canvas, const Eigen::AlignedBox2f& box, std::size_t figure, const CloseUp& close_up,
                  int frame) const;

 private:
  void label_figures(Canvas& canvas, const Viewpoint& view, const Eigen::AlignedBox2f& box, int frame) const;

  const Show& show_;
  std::vector<std::vector<Texture>> textures_;  ///< For each figure.
  std::vector<std::vector<std::vector<float>>> morph_weights_;
  int height_;
  int width_ = 0;
  float pixels_per_metre_ = 0;
};

}  // namespace posebake
