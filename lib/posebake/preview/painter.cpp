#include "posebake/preview/painter.hpp"

#include <fmt/format.h>

#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/morph.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/sole.hpp"

namespace posebake {
namespace {

// These are in pixels.
constexpr float kFloorDepth = 18;
constexpr float kLine = 20;
constexpr float kMargin = 8;
constexpr float kLeastWidth = 200;
constexpr float kMostWidth = 800;

constexpr Colour kFloor{228, 226, 220};
constexpr Colour kFaint{120, 120, 120};

Colour colour_of(std::optional<Side> side) { return side ? kSideColours[*side] : kInk; }

bool is_there(const Figure& figure, int frame) {
  // Someone who is alone is drawn throughout, as the output holds them.
  return figure.label.empty() || (frame >= figure.seen.begin && frame < figure.seen.end);
}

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
    const float width = is_finger(bone) ? 1 : 2.5F;
    const Colour colour = colour_of(side_of(bone));
    if (bone != Bone::Hips)
      strokes.push_back({pose.position[parent_of(bone)], pose.position[bone], width, colour});
    if (has_tip(skeleton, bone))
      strokes.push_back({pose.position[bone], pose.end_of(skeleton, bone), width * 0.75F, colour});
  }
  const Vec3 face = midpoint(pose.position[Bone::Head], pose.end_of(skeleton, Bone::Head));
  strokes.push_back(
      {face, face + pose.rotation[Bone::Head] * Vec3(0, 0, 0.13F * skeleton.leg_length()), 2, kInk});
  for (const Side side : kSides) {
    const Bone foot = on(side, Bone::LeftFoot);
    const Vec3 heel = pose.position[foot] + pose.rotation[foot] * Sole(skeleton, side).heel;
    for (const Bone end : {foot, on(side, Bone::LeftToes)})
      strokes.push_back({heel, pose.position[end], 2, kSideColours[side]});
  }
  return strokes;
}

void draw_skeleton(Canvas& canvas, const Viewpoint& view, const Motion& motion, int frame) {
  std::vector<Stroke> strokes = strokes_of(motion, frame);
  std::ranges::stable_sort(
      strokes, {}, [&](const Stroke& stroke) { return view.towards_camera().dot(stroke.from + stroke.to); });
  for (const Stroke& stroke : strokes)
    canvas.line(view.at(stroke.from), view.at(stroke.to), stroke.width, stroke.colour);
}

void draw_input(Canvas& canvas, const Viewpoint& view, const PointTracks& input, int frame) {
  for (const Link link : point_tree(input)) {
    if (!input.is_seen(frame, link.child)) continue;
    const Pixel at = view.at(input.at(frame, link.child));
    if (input.is_seen(frame, link.parent))
      canvas.line(view.at(input.at(frame, link.parent)), at, 0.7F, kInputColour);
    canvas.line(at, at, 4, kInputColour);
  }
}

/// Marks every half metre show the travel.
void draw_floor(Canvas& canvas, const Viewpoint& view) {
  canvas.fill({view.foot - Pixel(kMostWidth, 0), view.foot + Pixel(kMostWidth, kFloorDepth)}, kFloor);
  const float first = std::round(2 * view.centre.dot(view.right)) / 2;
  for (int mark = -20; mark <= 20; ++mark) {
    const Pixel at = view.at(view.right * (first + 0.5F * static_cast<float>(mark)));
    canvas.line(at + Pixel(0, 10), at + Pixel(0, kFloorDepth), 1, kFaint);
  }
}

void draw_contacts(Canvas& canvas, const Viewpoint& view, const Motion& motion, int frame) {
  for (const Contact& contact : motion.contacts) {
    if (frame < contact.frames.begin || frame >= contact.frames.end) continue;
    const Pixel under = view.at({contact.place.x(), contact.ground, contact.place.z()}) + Pixel(0, 6);
    canvas.line(under - Pixel(5, 0), under + Pixel(5, 0), 4, kPlantedColour);
  }
}

}  // namespace

Painter::Painter(const Show& show, const std::vector<int>& frames, const std::vector<Vec3>& rights,
                 int height)
    : show_(show), height_(height) {
  constexpr std::size_t kVerticesMeasured = 2000;
  float top = 0.1F;
  float reach = 0.1F;
  for (const Figure& figure : show.figures) {
    textures_.emplace_back(figure.character.textures.begin(), figure.character.textures.end());
    morph_weights_.push_back(morph_weights(figure.character.rig, figure.motion));
    Skinning skinning(figure.character, figure.motion);
    const std::vector<Vertex>& rest = figure.character.rig.mesh->vertices;
    const std::size_t stride = rest.size() / kVerticesMeasured + 1;
    for (const int frame : frames) {
      if (!is_there(figure, frame)) continue;
      const Vec3 centre = show.centre(frame);
      for (const auto& vertex : skinning.posed(rest, skinning.transforms(frame), stride)) {
        top = std::max(top, vertex.first.y());
        for (const Vec3& right : rights)
          reach = std::max(reach, std::abs((vertex.first - centre).dot(right)));
      }
    }
  }
  const float lines = show.figures.size() > 1 ? 2 : 1;
  const float room = static_cast<float>(height) - kFloorDepth - kMargin - lines * kLine;
  pixels_per_metre_ = std::min(room / top, (kMostWidth / 2 - kMargin) / reach);
  width_ = nearest_int(std::max(kLeastWidth, 2 * (reach * pixels_per_metre_ + kMargin)));
}

/// Those who are there are named above their places, and the others in a list at the side.
void Painter::label_figures(Canvas& canvas, const Viewpoint& view, const Eigen::AlignedBox2f& box,
                            int frame) const {
  Pixel absent = box.min() + Pixel(kMargin, kLine);
  for (const Figure& figure : show_.figures) {
    if (figure.label.empty()) continue;
    if (is_there(figure, frame)) {
      const Pixel at(view.at(figure.motion.hips[frame]).x() - 2 * kMargin, box.min().y() + kLine);
      canvas.line(at + Pixel(-kMargin, kLine / 2), at + Pixel(-kMargin, kLine / 2), kMargin, figure.colour);
      canvas.text(at, figure.label, kInk);
    } else {
      absent.y() += kLine;
      canvas.text(absent, figure.label + (frame < figure.seen.begin ? ": not yet seen" : ": gone"), kFaint);
    }
  }
}

void Painter::paint(Canvas& canvas, const Pixel& corner, int frame, const Vec3& right,
                    const std::string& caption) const {
  const Eigen::AlignedBox2f box(corner, corner + Pixel(width_, height_));
  const Viewpoint view{right, show_.centre(frame), Pixel(box.center().x(), box.max().y() - kFloorDepth),
                       pixels_per_metre_};
  canvas.clip({box.min(), box.max() - Pixel(2, 0)});
  draw_floor(canvas, view);
  Raster raster(box, view);
  for (std::size_t index = 0; index < show_.figures.size(); ++index) {
    const Figure& figure = show_.figures[index];
    if (!is_there(figure, frame)) continue;
    Skinning skinning(figure.character, figure.motion);
    const std::vector<Vertex> shape =
        morphed_vertices(*figure.character.rig.mesh, morph_weights_[index], frame);
    raster.draw(figure.character, textures_[index], skinning.posed(shape, skinning.transforms(frame)));
  }
  raster.copy_to(canvas);
  for (const Figure& figure : show_.figures) {
    if (!is_there(figure, frame)) continue;
    draw_contacts(canvas, view, figure.motion, frame);
    if (show_.overlays.input && figure.input) draw_input(canvas, view, *figure.input, frame);
    if (show_.overlays.skeleton) draw_skeleton(canvas, view, figure.motion, frame);
  }
  label_figures(canvas, view, box, frame);
  const int number = show_.numbers[frame];
  canvas.text(corner + Pixel(kMargin, 0),
              (number < 0 ? "before the take" : fmt::format("frame {}", number)) + caption, kFaint);
}

void Painter::paint_face(Canvas& canvas, const Eigen::AlignedBox2f& box, std::size_t figure,
                         const CloseUp& close_up, int frame) const {
  constexpr int kLines = 3;
  const Figure& own = show_.figures[figure];
  if (!is_there(own, frame)) return;
  Skinning skinning(own.character, own.motion);
  std::vector<Transform> moves = skinning.face_transforms(frame);
  for (Transform& move : moves)
    move = Transform{close_up.upright * -close_up.centre, close_up.upright} * move;
  const Eigen::AlignedBox2f picture(box.min() + Pixel(0, kMargin), box.max() - Pixel(2, kLines * kLine));
  Raster raster(picture,
                {Vec3::UnitX(), Vec3::Zero(), picture.center(), picture.sizes().minCoeff() / close_up.size});
  const std::vector<Vertex> shape = morphed_vertices(*own.character.rig.mesh, morph_weights_[figure], frame);
  raster.draw(own.character, textures_[figure], skinning.posed(shape, moves));
  raster.copy_to(canvas);
  canvas.clip({box.min(), box.max() - Pixel(2, 0)});
  Pixel pen(box.min().x() + kMargin, picture.max().y());
  if (!own.label.empty()) canvas.text(picture.min() + Pixel(kMargin, 0), own.label, kInk);
  for (const std::string& line : strongest_expressions(own.motion, frame, kLines)) {
    canvas.text(pen, line, kFaint);
    pen.y() += kLine;
  }
}

}  // namespace posebake
