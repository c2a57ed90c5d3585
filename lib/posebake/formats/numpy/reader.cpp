#include "posebake/formats/numpy/reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/numpy/array.hpp"
#include "posebake/formats/numpy/zip.hpp"

namespace posebake {
namespace {

using Shape = std::vector<std::size_t>;

constexpr std::size_t kFewestJoints = 4;
constexpr std::size_t kHeaderBytes = 4096;

/// Which axis of an array is which; -1 for one that it lacks.
struct Axes {
  int frame = -1;
  int person = -1;
  int joint = -1;  ///< Where it is also the last, it holds each joint's three numbers in turn.
  int number = -1;
};

std::optional<Axes> axes_of(const Shape& shape) {
  const int last = size_of(shape) - 1;
  const auto is_point = [&](int axis) { return shape[axis] >= 2 && shape[axis] <= 4; };
  if (last < 1 || last > 3 || std::ranges::count(shape, 0) > 0) return std::nullopt;
  Axes axes{.joint = last - 1, .number = last};
  if (!is_point(last) && last >= 2 && is_point(last - 1)) std::swap(axes.joint, axes.number);
  if (!is_point(axes.number)) {
    if (last != 1 || shape[1] % 3 != 0 || shape[1] < 3 * kFewestJoints) return std::nullopt;
    return Axes{.frame = 0, .joint = 1, .number = 1};
  }
  if (shape[axes.joint] < kFewestJoints) return std::nullopt;
  if (last == 2) axes.frame = 0;
  // There are fewer people than frames.
  if (last == 3) std::tie(axes.person, axes.frame) = shape[0] <= shape[1] ? std::pair(0, 1) : std::pair(1, 0);
  return axes;
}

void read_sighting(const NumpyArray& array, const Axes& axes, Shape& index, Sighting& sighting) {
  const bool is_flat = axes.joint == axes.number;
  sighting.clear();
  for (std::size_t joint = 0; joint < array.shape[axes.joint] / (is_flat ? 3 : 1); ++joint) {
    const auto number = [&](std::size_t which) {
      index[axes.joint] = joint;
      index[axes.number] = is_flat ? 3 * joint + which : which;
      return static_cast<float>(array.at(index));
    };
    sighting.position.emplace_back(number(0), number(1), number(2));
    if (!is_flat && array.shape[axes.number] == 4) sighting.confidence.push_back(number(3));
  }
}

Dump dump_of(const NumpyArray& array) {
  array.check_data();
  const std::optional<Axes> axes = axes_of(array.shape);
  if (!axes)
    fail("holds an array of shape ({}), where joints have (frames, joints, 3)", fmt::join(array.shape, ", "));
  if (array.shape[axes->number] == 2) refuse_2d();
  const auto size = [&](int axis) { return axis < 0 ? 1 : array.shape[axis]; };
  if (size(axes->frame) > kMaxFrames) fail("has {} frames; the limit is {}", size(axes->frame), kMaxFrames);
  if (size(axes->person) > kMaxBodiesInFrame)
    fail("has {} people in a frame; the limit is {}", size(axes->person), kMaxBodiesInFrame);

  Dump dump;
  dump.expected_frames = static_cast<int>(size(axes->frame));
  Shape index(array.shape.size());
  Sighting sighting;
  for (std::size_t frame = 0; frame < size(axes->frame); ++frame) {
    dump.begin_frame();
    for (std::size_t person = 0; person < size(axes->person); ++person) {
      if (axes->frame >= 0) index[axes->frame] = frame;
      if (axes->person >= 0) index[axes->person] = person;
      read_sighting(array, *axes, index, sighting);
      // Someone who is not there fills their place with zeros or NaN.
      const auto is_seen = [](const Vec3& point) { return point.cwiseAbs().sum() > 0; };
      if (size(axes->person) == 1 || std::ranges::any_of(sighting.position, is_seen))
        dump.add(std::to_string(person + 1), sighting);
    }
  }
  return dump;
}

/// Higher for an array that is more surely the joints.
int likeness(const ZipMember& member, const NumpyArray& header) {
  const std::optional<Axes> axes = axes_of(header.shape);
  if (!axes || !header.is_float()) return 0;
  const std::string name = lowercase(member.name);
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (header.shape[axes->number] == 2 || has("2d")) return 1;
  const bool is_named =
      has("3d") || has("reconstruction") || has("joint") || has("keypoint") || has("position");
  return 2 + (is_named ? 2 : 0) + (has("3d") ? 2 : 0) + (header.shape.size() > 2 ? 1 : 0);
}

void add_picture(const ZipMember& member, Dump& dump) {
  const std::string bytes = member.unpack(member.size);
  Dump other = dump_of(NumpyArray(bytes));
  for (Body& body : dump.bodies) {
    const auto same = std::ranges::find(other.bodies, body.id, &Body::id);
    if (same != other.bodies.end() && same->frames == body.frames) body.picture = std::move(same->position);
  }
}

}  // namespace

Dump read_npy(Input& input, const ReadOptions& /*options*/, Notes& /*notes*/) {
  return dump_of(NumpyArray(input.rest()));
}

Dump read_npz(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  std::vector<ZipMember> members = zip_members(input.rest());
  std::erase_if(members, [](const ZipMember& member) { return !member.name.ends_with(".npy"); });
  if (members.empty()) fail("is a ZIP archive without NumPy arrays");
  const ZipMember* best = members.data();
  int best_likeness = 0;
  double fps = 0;
  for (const ZipMember& member : members) {
    const std::string head = member.unpack(kHeaderBytes);
    const NumpyArray header(head);
    if (const int value = likeness(member, header); value > best_likeness)
      std::tie(best, best_likeness) = std::pair(&member, value);
    if (header.shape.empty() && (member.name == "fps.npy" || member.name.ends_with("framerate.npy"))) {
      header.check_data();
      fps = header.at({});
    }
  }
  // MediaPipe's two kinds of landmarks have one shape, and the name of one says which it is.
  const ZipMember* picture = nullptr;
  const auto is_world = [](const ZipMember& member) {
    return lowercase(member.name).find("world") != std::string::npos;
  };
  const auto shape_of = [](const ZipMember& member) { return NumpyArray(member.unpack(kHeaderBytes)).shape; };
  for (const ZipMember& member : members) {
    if (picture != nullptr || is_world(member) == is_world(*best) || shape_of(member) != shape_of(*best))
      continue;
    picture = is_world(member) ? std::exchange(best, &member) : &member;
  }
  if (members.size() > 1)
    notes.push_back({"read", "guessed_array", "joints taken from " + quote(best->name)});
  const std::string bytes = best->unpack(best->size);
  Dump dump = dump_of(NumpyArray(bytes));
  dump.fps = fps;
  if (picture != nullptr) add_picture(*picture, dump);
  return dump;
}

}  // namespace posebake
