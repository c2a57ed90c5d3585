// Textures, in a form that glTF can hold.
#pragma once

#include <string>

namespace posebake {

struct Image {
  std::string bytes;
  std::string mime_type;
  bool has_alpha = false;
};

/// A PNG or a JPEG as it is, and a BMP or a TGA as a PNG. Throws on any other, and past kMaxTextureSide.
Image portable_image(std::string bytes);

/// Rows from the top, of `channels` bytes for each pixel.
std::string png_of(const void* pixels, int width, int height, int channels);

}  // namespace posebake
