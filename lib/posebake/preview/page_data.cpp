// A show as the data that the page's player reads. page/data.js describes its shape.
#include <nlohmann/json.hpp>

#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/morph.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/preview/close_up.hpp"
#include "posebake/preview/page.hpp"

namespace posebake {
namespace {

using nlohmann::json;

/// A page holds about this many frames of a show, and this many poses of all its people, to stay quick to
/// open.
constexpr int kMostFrames = 20'000;
constexpr int kMostPoses = 60'000;
constexpr std::int16_t kUnseen = -32768;

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t byte = 0; byte < 3; ++byte)
      bits = bits << 8U | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += digit <= group.size() ? kDigits[(bits >> (18 - 6 * digit)) & 63U] : '=';
  }
  return text;
}

template <class Number>
std::string base64(const std::vector<Number>& numbers) {
  return base64(
      std::string_view(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)));
}

std::string text_of(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

std::int16_t to_short(float value) {
  return static_cast<std::int16_t>(nearest_int(std::clamp(value, -32e3F, 32e3F)));
}

json vector_data(const Vec3& v) { return json::array({v.x(), v.y(), v.z()}); }

void append(std::vector<float>& numbers, const Vec3& v) { numbers.insert(numbers.end(), v.begin(), v.end()); }

/// The frames of a show that the page keeps. A slot is a place in this list.
class Slots {
 public:
  explicit Slots(const Show& show) {
    const int most = std::max(1, std::min(kMostFrames, kMostPoses / size_of(show.figures)));
    const int step = (show.frames() + most - 1) / most;
    for (int frame = 0; frame < show.frames(); frame += step) frames.push_back(frame);
    for (const Plot& plot : show.plots) frames.push_back(plot.worst_frame);
    std::ranges::sort(frames);
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  }

  /// The slot of that frame, or of the last one before it.
  int of(int frame) const {
    return static_cast<int>(std::ranges::upper_bound(frames, frame) - frames.begin()) - 1;
  }
  json of(Span span) const { return json::array({of(span.begin), of(span.end - 1) + 1}); }

  std::vector<int> frames;
};

/// A stick figure: each frame's points in millimetres from `origin`, which keeps them within 16 bits.
struct Sticks {
  void link(int from, int to, std::optional<Side> side) {
    links.push_back({from, to, side ? index_of(*side) : 2});
  }
  void add(const Vec3& point, const Vec3& origin) {
    for (int axis = 0; axis < 3; ++axis) points.push_back(to_short(1000 * (point - origin)[axis]));
  }
  void add_unseen() { points.insert(points.end(), 3, kUnseen); }
  json data() const { return {{"links", links}, {"points", base64(points)}}; }

  std::vector<std::array<int, 3>> links;  ///< From, to and side.
  std::vector<std::int16_t> points;
};

/// The joints, and then the tips, around the hips of `main`.
json sticks_of(const Motion& motion, const Motion& main, const Slots& slots) {
  Sticks sticks;
  std::vector<Bone> tipped;
  for (const Bone bone : motion.skeleton.bones()) {
    if (bone != Bone::Hips) sticks.link(index_of(parent_of(bone)), index_of(bone), side_of(bone));
    if (!has_tip(motion.skeleton, bone)) continue;
    sticks.link(index_of(bone), motion.skeleton.bone_count() + size_of(tipped), side_of(bone));
    tipped.push_back(bone);
  }
  for (const int frame : slots.frames) {
    const WorldPose pose = world_pose(motion, std::min(motion.frames() - 1, frame));
    for (const Bone bone : motion.skeleton.bones()) sticks.add(pose.position[bone], main.hips[frame]);
    for (const Bone bone : tipped) sticks.add(pose.end_of(motion.skeleton, bone), main.hips[frame]);
  }
  return sticks.data();
}

json sticks_of(const PointTracks& input, const Motion& main, const Slots& slots) {
  Sticks sticks;
  for (const Link link : point_tree(input))
    sticks.link(input.column(link.parent), input.column(link.child), side_of(link.child));
  for (const int frame : slots.frames) {
    for (const Point point : input.list()) {
      if (input.is_seen(frame, point)) {
        sticks.add(input.at(frame, point), main.hips[frame]);
      } else {
        sticks.add_unseen();
      }
    }
  }
  return sticks.data();
}

json character_data(const Character& character, const Skinning& skinning) {
  const Mesh& mesh = *character.rig.mesh;
  std::vector<float> vertices;
  float height = 0;
  for (const Vertex& vertex : mesh.vertices) {
    append(vertices, vertex.position);
    append(vertices, vertex.normal);
    vertices.insert(vertices.end(), vertex.uv.begin(), vertex.uv.end());
    for (int at = 0; at < kInfluences; ++at)
      vertices.push_back(vertex.weights[at] == 0 ? 0
                                                 : static_cast<float>(skinning.driver_of(vertex.nodes[at])));
    vertices.insert(vertices.end(), vertex.weights.begin(), vertex.weights.end());
    height = std::max(height, vertex.position.y());
  }
  json data{{"name", character.name},       {"height", height},
            {"vertices", base64(vertices)}, {"triangles", base64(mesh.triangles)},
            {"materials", json::array()},   {"textures", json::array()}};
  for (const Material& material : mesh.materials) {
    data["materials"].push_back({{"colour", material.colour},
                                 {"triangles", material.triangles},
                                 {"doubleSided", material.double_sided},
                                 {"texture", character.texture_of[data["materials"].size()]}});
  }
  for (const Image& image : character.textures) data["textures"].push_back(base64(image.bytes));
  return data;
}

/// Each driver's turn against its parent, of which a constant one is kept once, and the path of the one that
/// moves.
json skin_data(const Character& character, Skinning& skinning, const Slots& slots) {
  const std::vector<Skinning::Driver>& drivers = skinning.drivers();
  const auto rest = [&](std::size_t driver) -> Vec3 {
    return driver == 0 ? Vec3::Zero() : character.rig.nodes[drivers[driver].node].position;
  };
  std::vector<std::vector<std::array<std::int16_t, 4>>> turns(drivers.size());
  std::vector<float> path;
  for (const int frame : slots.frames) {
    const std::vector<Transform> moves = skinning.transforms(frame);
    for (std::size_t driver = 0; driver < drivers.size(); ++driver) {
      const Eigen::Vector4f turn =
          32e3F * (moves[drivers[driver].parent].rotation.conjugate() * moves[driver].rotation).coeffs();
      turns[driver].push_back(
          {to_short(turn.x()), to_short(turn.y()), to_short(turn.z()), to_short(turn.w())});
    }
    append(path, (moves[skinning.mover()] * Transform{rest(skinning.mover())}).position);
  }
  json list = json::array();
  for (std::size_t driver = 0; driver < drivers.size(); ++driver) {
    auto& own = turns[driver];
    if (std::ranges::count(own, own.front()) == size_of(own)) own.resize(1);
    list.push_back({{"parent", drivers[driver].parent},
                    {"rest", vector_data(rest(driver))},
                    {"turns", base64(own)},
                    {"inFace", skinning.is_in_face(static_cast<int>(driver))}});
  }
  return {{"drivers", list}, {"mover", skinning.mover()}, {"path", base64(path)}};
}

/// The expressions, and the morph targets that they move. Weights are in thousandths.
json face_data(const Figure& figure, const CloseUp& close_up, const Slots& slots) {
  const auto curve = [&](const std::vector<float>& weights) {
    std::vector<std::int16_t> kept;
    kept.reserve(slots.frames.size());
    for (const int frame : slots.frames) kept.push_back(to_short(1000 * weights[frame]));
    return base64(kept);
  };
  const Mat3 axes = close_up.upright.conjugate().matrix();
  json data{{"centre", vector_data(close_up.centre)},
            {"axes", {vector_data(axes.col(0)), vector_data(axes.col(1)), vector_data(axes.col(2))}},
            {"size", close_up.size},
            {"expressions", json::array()},
            {"targets", json::array()}};
  const Motion& motion = figure.motion;
  for (int channel = 0; channel < motion.expression.count(); ++channel)
    data["expressions"].push_back(
        {{"name", motion.expression_names[channel]}, {"weights", curve(motion.expression[channel])}});
  const std::vector<std::vector<float>> weights = morph_weights(figure.character.rig, motion);
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const MorphTarget& target = figure.character.rig.mesh->morph_targets[index];
    if (weights[index].empty() || target.vertices.empty()) continue;
    data["targets"].push_back({{"vertices", base64(target.vertices)},
                               {"offsets", base64(target.offsets)},
                               {"weights", curve(weights[index])}});
  }
  return data;
}

json mark_data(const Mark& mark, const Slots& slots) {
  json data{{"label", mark.label},
            {"warning", mark.is_warning},
            {"spans", json::array()},
            {"joints", json::array()},
            {"repairs", json::array()}};
  for (const Span span : mark.frames) data["spans"].push_back(slots.of(span));
  for (const MarkedJoint& joint : mark.joints)
    data["joints"].push_back(
        {{"name", joint.name}, {"bone", index_of(joint.bone)}, {"span", slots.of(joint.frames)}});
  for (const Repair& repair : mark.repairs) {
    data["repairs"].push_back({{"slot", slots.of(repair.frames.begin)},
                               {"first", repair.numbers.begin},
                               {"last", repair.numbers.end - 1},
                               {"joints", repair.joints},
                               {"part", repair.part}});
  }
  return data;
}

/// In each frame, the height of what a part rests on. It is NaN while the part is free.
std::vector<float> grounds_under(const Motion& motion, Bone part) {
  std::vector<float> heights(motion.frames(), std::numeric_limits<float>::quiet_NaN());
  for (const Contact& contact : motion.contacts) {
    if (contact.part == part)
      std::fill_n(heights.begin() + contact.frames.begin, contact.frames.length(), contact.ground);
  }
  return heights;
}

json figure_data(const Figure& figure, const Slots& slots, std::vector<std::string>& characters) {
  const Motion& motion = figure.motion;
  Skinning skinning(figure.character, motion);
  std::string character = text_of(character_data(figure.character, skinning));
  const auto known = std::ranges::find(characters, character) - characters.begin();
  if (known == size_of(characters)) characters.push_back(std::move(character));

  std::vector<float> hips;
  std::vector<float> grounds;
  const PerSide<std::vector<float>> under{
      {grounds_under(motion, Bone::LeftFoot), grounds_under(motion, Bone::RightFoot)}};
  for (const int frame : slots.frames) {
    append(hips, motion.hips[frame]);
    for (const Side side : kSides) grounds.push_back(under[side][frame]);
  }
  json data{{"label", figure.label},
            {"colour", figure.colour},
            {"character", known},
            {"seen", slots.of(figure.seen)},
            {"skin", skin_data(figure.character, skinning, slots)},
            {"hips", base64(hips)},
            {"grounds", base64(grounds)},
            {"distrust", figure.distrust},
            {"ankles", {index_of(Bone::LeftFoot), index_of(Bone::RightFoot)}},
            {"skeleton", sticks_of(motion, motion, slots)},
            {"marks", json::array()}};
  if (const std::optional<CloseUp> close_up = close_up_of(figure))
    data["face"] = face_data(figure, *close_up, slots);
  if (figure.input) data["overlay"] = sticks_of(*figure.input, motion, slots);
  if (figure.expected) data["overlay"] = sticks_of(*figure.expected, motion, slots);
  for (const Mark& mark : figure.marks) data["marks"].push_back(mark_data(mark, slots));
  return data;
}

/// The largest value within each slot, so that thinning hides no peak.
json plot_data(const Plot& plot, double fps, const Slots& slots) {
  std::vector<float> values(slots.frames.size(), 0);
  for (int at = 0; at < size_of(plot.values); ++at) {
    float& value = values[slots.of(nearest_int(at * fps / plot.fps))];
    value = std::max(value, plot.values[at]);
  }
  return {{"label", plot.label},
          {"limit", plot.limit},
          {"values", base64(values)},
          {"worst",
           {{"name", name_of(plot.worst_bone)},
            {"bone", index_of(plot.worst_bone)},
            {"span", slots.of(Span{plot.worst_frame, plot.worst_frame + 1})}}}};
}

json camera_data(const ShownCamera& camera) {
  return {{"label", camera.label},
          {"place", vector_data(camera.place)},
          {"ahead", vector_data(camera.ahead)},
          {"up", vector_data(camera.up)},
          {"fov", camera.fov},
          {"placed", camera.is_placed}};
}

/// How far the bodies reach from the place that the camera follows, in metres.
struct Extent {
  void add(const Motion& motion, int frame, const Vec3& centre) {
    const WorldPose pose = body_pose(motion, std::min(frame, motion.frames() - 1));
    spread = std::max(spread, ground_length(pose.position[Bone::Hips] - centre));
    for (const Bone bone : motion.skeleton.bones().first(kBodyBoneCount)) {
      lowest = std::min(lowest, pose.position[bone].y());
      highest = std::max(highest, pose.position[bone].y());
    }
  }

  float spread = 0;  ///< Of the hips, over the floor.
  float lowest = 0;
  float highest = 0;
};

}  // namespace

int Page::add(const Show& show) {
  const Slots slots(show);
  std::vector<int> numbers;
  std::vector<float> centres;
  Extent extent;
  for (const int frame : slots.frames) {
    numbers.push_back(show.numbers[frame]);
    const Vec3 centre = show.centre(frame);
    append(centres, centre);
    for (const Figure& figure : show.figures) {
      if (!figure.seen.contains(frame)) continue;
      for (const Motion* motion : motions_of(figure)) extent.add(*motion, frame, centre);
    }
  }
  json data{{"fps", show.fps()},
            {"frames", base64(slots.frames)},
            {"numbers", base64(numbers)},
            {"centres", base64(centres)},
            {"spread", extent.spread},
            {"lowest", extent.lowest},
            {"highest", extent.highest},
            {"parts", show.parts},
            {"start", slots.of(show.start_frame)},
            {"skeleton", show.overlays.skeleton},
            {"overlay", show.overlays.input},
            {"figures", json::array()},
            {"plots", json::array()},
            {"cameras", json::array()}};
  for (const ShownCamera& camera : show.cameras) data["cameras"].push_back(camera_data(camera));
  for (const Figure& figure : show.figures) data["figures"].push_back(figure_data(figure, slots, characters));
  for (const Plot& plot : show.plots) data["plots"].push_back(plot_data(plot, show.fps(), slots));
  shows.push_back(text_of(data));
  return size_of(shows) - 1;
}

}  // namespace posebake
