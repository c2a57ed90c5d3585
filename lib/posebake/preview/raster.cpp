#include "posebake/preview/raster.hpp"

#include <stb_image.h>

namespace posebake {
namespace {

constexpr int kSamplesPerSide = 2;
/// Texels along a side. A face takes about a quarter of that, and is drawn about 500 samples wide.
constexpr int kLargestTexture = 2048;
/// The share of light that comes from everywhere. Cartoon textures have their shading painted in, so it is
/// high.
constexpr float kAmbient = 0.6F;
/// What is less opaque than this is not drawn, and all else is solid, so that the order of drawing is free.
constexpr float kLeastOpacity = 0.5F;

/// Twice the area of a triangle, positive where it runs anticlockwise in the picture.
float doubled_area(const Pixel& a, const Pixel& b, const Pixel& c) {
  return (b.y() - a.y()) * (c.x() - a.x()) - (b.x() - a.x()) * (c.y() - a.y());
}

}  // namespace

Texture::Texture(const Image& image) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(image.bytes.data()), size_of(image.bytes),
                            &width, &height, nullptr, 4),
      stbi_image_free);
  if (!pixels) return;
  width_ = std::min(width, kLargestTexture);
  height_ = std::min(height, kLargestTexture);
  texels_.clear();
  for (int y = 0; y < height_; ++y) {
    const stbi_uc* row = pixels.get() + std::size_t{4} * width * (y * height / height_);
    for (int x = 0; x < width_; ++x)
      std::copy_n(row + std::size_t{4} * (x * width / width_), 4, texels_.emplace_back().begin());
  }
}

Eigen::Array4f Texture::at(const Eigen::Vector2f& uv) const {
  const auto index = [](float along, int size) {
    const float share = along - std::floor(along);
    return share > 0 ? std::min(size - 1, static_cast<int>(share * static_cast<float>(size))) : 0;
  };
  const auto& texel = texels_[index(uv.y(), height_) * width_ + index(uv.x(), width_)];
  return Eigen::Array4f(texel[0], texel[1], texel[2], texel[3]) / 255;
}

Raster::Raster(const Eigen::AlignedBox2f& box, Viewpoint view)
    : box_(box),
      view_(std::move(view)),
      samples_(kSamplesPerSide * nearest_int(box.sizes().y()), kSamplesPerSide * nearest_int(box.sizes().x()),
               Sample()) {}

void Raster::draw(const Character& character, const std::vector<Texture>& textures,
                  const std::vector<std::pair<Vec3, Vec3>>& posed) {
  const Mesh& mesh = *character.rig.mesh;
  const Vec3 near = view_.towards_camera();
  const Vec3 lamp = (near + 0.6F * Vec3::UnitY() - 0.4F * view_.right).normalized();
  std::vector<Corner> corners;
  corners.reserve(posed.size());
  for (const auto& [position, normal] : posed) {
    corners.push_back({kSamplesPerSide * (view_.at(position) - box_.min()), position.dot(near),
                       mix(std::abs(normal.dot(lamp)), 1, kAmbient), mesh.vertices[corners.size()].uv});
  }
  std::size_t next = 0;
  for (std::size_t index = 0; index < mesh.materials.size(); ++index) {
    const int texture = character.texture_of[index];
    for (int count = 0; count < mesh.materials[index].triangles && next < mesh.triangles.size(); ++count) {
      const auto& [a, b, c] = mesh.triangles[next++];
      fill(corners[a], corners[b], corners[c], mesh.materials[index],
           texture < 0 ? nullptr : &textures[texture]);
    }
  }
}

void Raster::fill(const Corner& a, const Corner& b, const Corner& c, const Material& material,
                  const Texture* texture) {
  const float area = doubled_area(a.at, b.at, c.at);
  const bool is_seen = area > 0 || (area < 0 && material.double_sided);
  const Eigen::AlignedBox2f box = Eigen::AlignedBox2f(a.at).extend(b.at).extend(c.at).intersection(
      {Pixel::Zero(), Pixel(samples_.columns(), samples_.rows())});
  if (!is_seen || box.isEmpty()) return;
  const Eigen::Array4f tint(material.colour.data());
  for (int y = nearest_int(box.min().y()); y < nearest_int(box.max().y()); ++y) {
    for (int x = nearest_int(box.min().x()); x < nearest_int(box.max().x()); ++x) {
      const Pixel at(x + 0.5, y + 0.5);
      const Vec3 share =
          Vec3(doubled_area(at, b.at, c.at), doubled_area(a.at, at, c.at), doubled_area(a.at, b.at, at)) /
          area;
      const float nearness = share.dot(Vec3(a.nearness, b.nearness, c.nearness));
      if (share.minCoeff() < 0 || nearness < samples_(y, x).nearness) continue;
      Eigen::Array4f colour = tint;
      if (texture != nullptr) colour *= texture->at(share.x() * a.uv + share.y() * b.uv + share.z() * c.uv);
      if (colour.w() < kLeastOpacity) continue;
      colour *= share.dot(Vec3(a.light, b.light, c.light));
      colour.w() = 1;
      samples_(y, x) = {nearness, colour};
    }
  }
}

void Raster::copy_to(Canvas& canvas) const {
  const Eigen::Vector2i corner = box_.min().cast<int>();
  for (int y = 0; y < samples_.rows() / kSamplesPerSide; ++y) {
    for (int x = 0; x < samples_.columns() / kSamplesPerSide; ++x) {
      Eigen::Array4f sum = Eigen::Array4f::Zero();
      for (int down = 0; down < kSamplesPerSide; ++down) {
        for (int across = 0; across < kSamplesPerSide; ++across)
          sum += samples_(kSamplesPerSide * y + down, kSamplesPerSide * x + across).colour;
      }
      if (sum.w() == 0) continue;
      const auto level = [&](int part) {
        const float share = sum[part] / sum.w();
        return static_cast<std::uint8_t>(share > 0 ? nearest_int(255 * std::min(share, 1.0F)) : 0);
      };
      canvas.blend(corner.x() + x, corner.y() + y, {level(0), level(1), level(2)},
                   sum.w() / square(kSamplesPerSide));
    }
  }
}

}  // namespace posebake
