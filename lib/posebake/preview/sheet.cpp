#include "posebake/preview/sheet.hpp"

#include "posebake/preview/painter.hpp"

namespace posebake {
namespace {

// These are in pixels.
constexpr int kCellHeight = 300;
constexpr int kHeadHeight = 50;
constexpr int kLeastSheetWidth = 600;
constexpr int kMostSheetWidth = 2000;
/// Each takes a row, so a crowd would make the sheet too long.
constexpr std::size_t kMostFaces = 4;

void draw_head(Canvas& canvas, const Show& show) {
  canvas.text({8, 4}, show.title, kInk);
  Pixel pen(8, 24);
  const auto key = [&](const char* word, Colour colour) { pen.x() += canvas.text(pen, word, colour) + 16; };
  if (show.overlays.skeleton || show.figures.front().character.name.empty()) {
    key("left", kSideColours[Side::Left]);
    key("right", kSideColours[Side::Right]);
  }
  key("planted", kPlantedColour);
  if (show.overlays.input && show.figures.front().input) key("input", kInputColour);
}

}  // namespace

std::string contact_sheet(const Show& show, int poses) {
  poses = std::min(poses, show.frames());
  std::vector<int> frames(poses);
  for (int pose = 0; pose < poses; ++pose)
    frames[pose] = nearest_int(static_cast<double>(pose) * (show.frames() - 1) / std::max(1, poses - 1));
  const std::vector<Vec3> rights{Vec3::UnitX(), Vec3::UnitZ()};
  const Painter painter(show, frames, rights, kCellHeight);

  const int most_columns = kMostSheetWidth / painter.width();
  const int bands = (poses + most_columns - 1) / most_columns;
  const int columns = (poses + bands - 1) / bands;
  std::vector<std::pair<std::size_t, CloseUp>> faces;
  for (std::size_t index = 0; index < show.figures.size() && faces.size() < kMostFaces; ++index) {
    if (const std::optional<CloseUp> close_up = close_up_of(show.figures[index]))
      faces.emplace_back(index, *close_up);
  }
  const int band_height = (2 + size_of(faces)) * kCellHeight;
  Canvas canvas(std::max(kLeastSheetWidth, columns * painter.width()), kHeadHeight + bands * band_height,
                kPaper);
  draw_head(canvas, show);
  for (int pose = 0; pose < poses; ++pose) {
    const int band = pose / columns;
    Pixel corner(pose % columns * painter.width(), kHeadHeight + band * band_height);
    for (const int row : {0, 1}) {
      painter.paint(canvas, corner, frames[pose], rights[row], row == 0 ? ", front" : ", side");
      corner.y() += kCellHeight;
    }
    for (const auto& [figure, close_up] : faces) {
      painter.paint_face(canvas, {corner, corner + Pixel(painter.width(), kCellHeight)}, figure, close_up,
                         frames[pose]);
      corner.y() += kCellHeight;
    }
  }
  return canvas.png();
}

}  // namespace posebake
