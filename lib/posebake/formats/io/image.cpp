#include "posebake/formats/io/image.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"

namespace posebake {

Image portable_image(std::string bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0)
    fail("it is no PNG, JPEG, BMP or TGA");
  if (width > kMaxTextureSide || std::abs(height) > kMaxTextureSide)
    fail("it has {}x{} pixels; the limit for a side is {}", width, height, kMaxTextureSide);
  const bool has_alpha = channels % 2 == 0;
  if (bytes.starts_with("\x89PNG")) return {std::move(bytes), "image/png", has_alpha};
  if (bytes.starts_with("\xFF\xD8")) return {std::move(bytes), "image/jpeg", false};

  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, &channels, 0), stbi_image_free);
  if (!pixels) fail("it is damaged");
  return {png_of(pixels.get(), width, height, channels), "image/png", channels % 2 == 0};
}

std::string png_of(const void* pixels, int width, int height, int channels) {
  std::string bytes;
  const auto append = [](void* text, void* more, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(more), size);
  };
  if (stbi_write_png_to_func(append, &bytes, width, height, channels, pixels, 0) == 0) throw std::bad_alloc();
  return bytes;
}

}  // namespace posebake
