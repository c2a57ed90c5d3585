// Draws skinned meshes without a GPU.
#pragma once

#include "posebake/preview/character.hpp"

namespace posebake {

/// A level camera without perspective.
struct Viewpoint {
  Vec3 right;   ///< The world direction that runs to the right in the picture.
  Vec3 centre;  ///< A place on the floor,
  Pixel foot;   ///< and where it is drawn.
  float pixels_per_metre;

  Pixel at(const Vec3& point) const {
    return foot + pixels_per_metre * Pixel((point - centre).dot(right), -point.y());
  }
  Vec3 towards_camera() const { return right.cross(Vec3::UnitY()); }
};

/// An image that is decoded, and thinned to what a close-up can show. A damaged one is white.
class Texture {
 public:
  explicit Texture(const Image& image);

  /// Red, green, blue and opacity, from 0 to 1. The image repeats.
  Eigen::Array4f at(const Eigen::Vector2f& uv) const;

 private:
  int width_ = 1;
  int height_ = 1;
  std::vector<std::array<std::uint8_t, 4>> texels_{{255, 255, 255, 255}};
};

/// A depth buffer over one box of a canvas, with four samples in each pixel.
class Raster {
 public:
  /// The box has whole corners, and lies on the canvas.
  Raster(const Eigen::AlignedBox2f& box, Viewpoint view);

  /// `posed` is from Skinning::posed, and `textures` are the character's.
  void draw(const Character& character, const std::vector<Texture>& textures,
            const std::vector<std::pair<Vec3, Vec3>>& posed);
  void copy_to(Canvas& canvas) const;

 private:
  struct Corner {
    Pixel at;  ///< In samples.
    float nearness;
    float light;
    Eigen::Vector2f uv;
  };
  struct Sample {
    float nearness = -1e30F;
    Eigen::Array4f colour = Eigen::Array4f::Zero();  ///< Its opacity is 0 or 1.
  };

  void fill(const Corner& a, const Corner& b, const Corner& c, const Material& material,
            const Texture* texture);

  Eigen::AlignedBox2f box_;
  Viewpoint view_;
  Grid<Sample> samples_;
};

}  // namespace posebake
