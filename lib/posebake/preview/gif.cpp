#include "posebake/preview/gif.hpp"

#include <gif_lib.h>

#include "posebake/core/error.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/preview/painter.hpp"

namespace posebake {
namespace {

constexpr int kHeight = 340;  ///< Pixels.
constexpr int kTitleHeight = 22;
/// Browsers slow down a GIF that is much faster.
constexpr double kMostFps = 31;
/// This keeps a file under the 10 MB that chats take.
constexpr double kMostSeconds = 15;
constexpr int kColours = 256;

/// Colours are counted and looked up by their five highest bits of red, green and blue.
constexpr int kBins = 1 << 15;

int bin_of(const Colour& colour) { return colour[0] / 8 * 1024 + colour[1] / 8 * 32 + colour[2] / 8; }

struct Palette {
  std::array<GifColorType, kColours> colours{};
  std::vector<GifPixelType> nearest = std::vector<GifPixelType>(kBins);  ///< For each bin.
};

/// Each colour in turn is the one whose pixels are, in sum, furthest from the colours chosen so far.
Palette palette_of(const std::vector<Canvas>& pictures) {
  std::vector<double> counts(kBins, 0);
  for (const Canvas& picture : pictures) {
    for (const Colour& pixel : picture.pixels()) ++counts[bin_of(pixel)];
  }
  const auto colour_of = [](int bin) { return Eigen::Vector3i(bin / 1024, bin / 32 % 32, bin % 32); };
  Palette palette;
  std::vector<int> distances(kBins, kBins);
  for (int index = 0; index < kColours; ++index) {
    int worst = 0;
    for (int bin = 0; bin < kBins; ++bin) {
      if (counts[bin] * distances[bin] > counts[worst] * distances[worst]) worst = bin;
    }
    const Eigen::Vector3i chosen = colour_of(worst);
    const Eigen::Matrix<GifByteType, 3, 1> levels = (chosen * 255 / 31).cast<GifByteType>();
    palette.colours[index] = {levels[0], levels[1], levels[2]};
    for (int bin = 0; bin < kBins; ++bin) {
      const int distance = (colour_of(bin) - chosen).squaredNorm();
      if (distance >= distances[bin]) continue;
      distances[bin] = distance;
      palette.nearest[bin] = static_cast<GifPixelType>(index);
    }
  }
  return palette;
}

void check(int status) {
  if (status != GIF_OK) fail("the GIF could not be encoded");
}

int append_bytes(GifFileType* file, const GifByteType* bytes, int size) {
  static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), size);
  return size;
}

void start_file(GifFileType* file, int width, int height, Palette& palette) {
  EGifSetGifVersion(file, true);
  const ColorMapObject map{kColours, 8, false, palette.colours.data()};
  check(EGifPutScreenDesc(file, width, height, 8, 0, &map));
  // This extension asks for endless repeats.
  constexpr std::string_view kApplication = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForever{1, 0, 0};
  check(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file, size_of(kApplication), std::to_address(kApplication.begin())));
  check(EGifPutExtensionBlock(file, size_of(kForever), kForever.data()));
  check(EGifPutExtensionTrailer(file));
}

void put_picture(GifFileType* file, const Canvas& picture, const Palette& palette, int centiseconds) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, size_of(extension), extension.data()));
  check(EGifPutImageDesc(file, 0, 0, file->SWidth, file->SHeight, false, nullptr));
  std::vector<GifPixelType> indices;
  indices.reserve(picture.pixels().size());
  for (const Colour& pixel : picture.pixels()) indices.push_back(palette.nearest[bin_of(pixel)]);
  check(EGifPutLine(file, indices.data(), size_of(indices)));
}

}  // namespace

std::string animated_gif(const Show& show, Notes& notes) {
  const int step = static_cast<int>(std::ceil(show.fps() / kMostFps));
  const int end = std::clamp(nearest_int(kMostSeconds * show.fps()), 1, show.frames());
  if (end < show.frames()) {
    notes.push_back(warning(
        "write", "short_gif",
        fmt::format("a GIF shows the first {} s; choose another stretch with --frames", kMostSeconds)));
  }
  std::vector<int> frames;
  for (int frame = 0; frame < end; frame += step) frames.push_back(frame);
  const Painter painter(show, frames, {Vec3::UnitX()}, kHeight);

  // Pictures are drawn a few at a time, which bounds memory.
  constexpr int kAtOnce = 16;
  const auto pictures_of = [&](int first, int stride) {
    const int count = std::min(kAtOnce, (size_of(frames) - first + stride - 1) / stride);
    std::vector<Canvas> pictures(count, Canvas(painter.width(), kTitleHeight + kHeight, kPaper));
    parallel_for(count, [&](int index) {
      pictures[index].text({8, 2}, show.title, kInk);
      painter.paint(pictures[index], Pixel(0, kTitleHeight), frames[first + index * stride], Vec3::UnitX(),
                    "");
    });
    return pictures;
  };
  Palette palette = palette_of(pictures_of(0, size_of(frames) / kAtOnce + 1));

  std::string bytes;
  const auto close = [](GifFileType* opened) { EGifCloseFile(opened, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> file(EGifOpen(&bytes, append_bytes, nullptr), close);
  if (!file) throw std::bad_alloc();
  start_file(file.get(), painter.width(), kTitleHeight + kHeight, palette);
  const auto due = [&](int picture) { return nearest_int(100.0 * picture * step / show.fps()); };
  for (int next = 0; next < size_of(frames);) {
    for (const Canvas& picture : pictures_of(next, 1)) {
      put_picture(file.get(), picture, palette, due(next + 1) - due(next));
      ++next;
    }
  }
  file.reset();
  return bytes;
}

}  // namespace posebake
