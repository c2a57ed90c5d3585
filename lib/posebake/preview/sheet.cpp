#include "posebake/preview/sheet.hpp"

#include <fmt/core.h>

#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/preview/canvas.hpp"

namespace posebake {
namespace {

constexpr int kCellWidth = 200;
constexpr int kCellHeight = 290;
constexpr int kLegendHeight = 30;
constexpr int kMostColumns = 8;
constexpr float kFloorDepth = 18;

constexpr Colour kPaper{255, 255, 255};
constexpr Colour kInk{60, 64, 72};
constexpr Colour kFloor{228, 226, 220};
constexpr Colour kInput{150, 150, 150};
constexpr Colour kPlanted{0, 158, 115};
// Blue and orange, which most colour-blind people can tell apart.
constexpr PerSide<Colour> kSideColours{{Colour{0, 114, 178}, Colour{230, 120, 0}}};

Colour colour_of(std::optional<Side> side) { return side ? kSideColours[*side] : kInk; }

/// One cell's camera, which follows the hips along the floor.
struct View {
  Vec3 right;  ///< The world direction that runs to the right in the picture.
  Vec3 hips;
  Pixel foot;  ///< Where the floor under the hips is drawn.
  float pixels_per_metre;

  Pixel at(const Vec3& point) const {
    return foot + pixels_per_metre * Pixel((point - hips).dot(right), -point.y());
  }
  float nearness(const Vec3& point) const { return point.dot(right.cross(Vec3::UnitY())); }
};

struct Stroke {
  Vec3 from;
  Vec3 to;
  float width;
  Colour colour;
};

std::vector<Stroke> strokes_of(const Motion& motion, int frame) {
  const Skeleton& skeleton = motion.skeleton;
  const WorldPose pose = world_pose(motion, frame);
  std::vector<Stroke> strokes;
  for (const Bone bone : skeleton.bones()) {
    const float width = is_finger(bone) ? 1.2F : 4;
    const Colour colour = colour_of(side_of(bone));
    if (bone != Bone::Hips)
      strokes.push_back({pose.position[parent_of(bone)], pose.position[bone], width, colour});
    const bool ends_in_fingers = skeleton.has_fingers && on(Side::Left, bone) == Bone::LeftHand;
    if (!next_of(bone) && !ends_in_fingers)
      strokes.push_back({pose.position[bone], pose.end_of(skeleton, bone), width * 0.75F, colour});
  }
  const Vec3 face = midpoint(pose.position[Bone::Head], pose.end_of(skeleton, Bone::Head));
  strokes.push_back(
      {face, face + pose.rotation[Bone::Head] * Vec3(0, 0, 0.13F * skeleton.leg_length()), 3, kInk});
  for (const Side side : kSides) {
    const Bone foot = on(side, Bone::LeftFoot);
    const Vec3 heel = pose.position[foot] + pose.rotation[foot] * Sole(skeleton, side).heel;
    for (const Bone end : {foot, on(side, Bone::LeftToes)})
      strokes.push_back({heel, pose.position[end], 2, kSideColours[side]});
  }
  return strokes;
}

/// Marks every half metre show the travel, and a bar shows each planted foot.
void draw_floor(Canvas& canvas, const View& view, const Motion& motion, int frame) {
  canvas.fill({view.foot - Pixel(kCellWidth, 0), view.foot + Pixel(kCellWidth, kFloorDepth)}, kFloor);
  const float first = std::round(2 * view.hips.dot(view.right)) / 2;
  for (int mark = -6; mark <= 6; ++mark) {
    const Pixel at = view.at(view.right * (first + 0.5F * static_cast<float>(mark)));
    canvas.line(at + Pixel(0, 10), at + Pixel(0, kFloorDepth), 1, kInput);
  }
  for (const Contact& contact : motion.contacts) {
    if (frame < contact.frames.begin || frame >= contact.frames.end) continue;
    const Pixel under = view.at({contact.place.x(), contact.ground, contact.place.z()}) + Pixel(0, 6);
    canvas.line(under - Pixel(5, 0), under + Pixel(5, 0), 4, kPlanted);
  }
}

void draw_pose(Canvas& canvas, const View& view, const Motion& motion, const PointTracks* input, int frame) {
  draw_floor(canvas, view, motion, frame);
  const int row = input == nullptr ? -1 : frame - input->first_frame;
  const bool tracked = row >= 0 && row < input->frames();
  if (tracked) {
    for (const Link link : point_tree(*input)) {
      if (input->confidence_at(row, link.parent) <= 0 || input->confidence_at(row, link.child) <= 0) continue;
      canvas.line(view.at(input->at(row, link.parent)), view.at(input->at(row, link.child)), 1, kInput);
    }
  }
  std::vector<Stroke> strokes = strokes_of(motion, frame);
  std::ranges::stable_sort(strokes, {},
                           [&](const Stroke& stroke) { return view.nearness(stroke.from + stroke.to); });
  for (const Stroke& stroke : strokes)
    canvas.line(view.at(stroke.from), view.at(stroke.to), stroke.width, stroke.colour);
  if (!tracked) return;
  for (const Point point : input->list()) {
    if (input->confidence_at(row, point) <= 0) continue;
    const Pixel at = view.at(input->at(row, point));
    canvas.line(at, at, 5.5F, colour_of(side_of(point)));
    canvas.line(at, at, 3, kPaper);
  }
}

void draw_legend(Canvas& canvas, bool has_input) {
  canvas.text({8, 8}, "left", kSideColours[Side::Left]);
  canvas.text({60, 8}, "right", kSideColours[Side::Right]);
  canvas.text({124, 8}, "planted", kPlanted);
  if (has_input) canvas.text({216, 8}, "o input", kInput);
}

}  // namespace

std::string contact_sheet(const Motion& motion, const PointTracks* input, int poses) {
  poses = std::min(poses, motion.frames());
  const auto frame_of = [&](int pose) {
    return nearest_int(static_cast<double>(pose) * (motion.frames() - 1) / std::max(1, poses - 1));
  };
  float tallest = 2.3F * motion.skeleton.leg_length();
  for (int pose = 0; pose < poses; ++pose) {
    for (const Stroke& stroke : strokes_of(motion, frame_of(pose)))
      tallest = std::max(tallest, stroke.to.y());
  }

  const int columns = std::clamp(poses, 2, kMostColumns);
  Canvas canvas(columns * kCellWidth, kLegendHeight + (poses + columns - 1) / columns * 2 * kCellHeight,
                kPaper);
  draw_legend(canvas, input != nullptr);
  for (int pose = 0; pose < poses; ++pose) {
    const int frame = frame_of(pose);
    for (const int row : {0, 1}) {
      const int band = 2 * (pose / columns) + row;
      const Pixel corner(pose % columns * kCellWidth, kLegendHeight + band * kCellHeight);
      canvas.clip({corner, corner + Pixel(kCellWidth - 4, kCellHeight)});
      const View view{row == 0 ? Vec3::UnitX() : Vec3::UnitZ(), motion.hips[frame],
                      corner + Pixel(kCellWidth / 2, kCellHeight - kFloorDepth - 6),
                      (kCellHeight - kFloorDepth - 30) / tallest};
      draw_pose(canvas, view, motion, input, frame);
      canvas.text(corner + Pixel(8, 2), row == 0 ? fmt::format("{} front", frame) : "side", kInput);
    }
  }
  return canvas.png();
}

}  // namespace posebake
