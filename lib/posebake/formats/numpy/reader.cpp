#include "posebake/formats/numpy/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_folder.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/numpy/archive.hpp"

namespace posebake {
namespace {

using Shape = std::vector<std::size_t>;

constexpr std::size_t kFewestJoints = 4;
/// The axis that should be the joints is taken for time if its steps are smaller than this share of the
/// other's.
constexpr double kTimeStepShare = 0.5;
/// MediaPipe Holistic is often saved flat, with a visibility after each of the body's 33 points only.
constexpr std::array<std::size_t, 2> kHolisticWidths{258, 1662};
constexpr std::size_t kScoredJoints = 33;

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
  if (!is_point(axes.number) && last == 2 && is_point(0) && shape[2] >= kFewestJoints)
    return Axes{.frame = 1, .joint = 2, .number = 0};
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

/// The mean step between neighbours along `axis`, near the middle of the array.
double usual_step_along(const NumpyArray& array, int axis, int other) {
  constexpr std::size_t kMostTried = 40;
  const auto start = [&](int along) {
    return (array.shape[along] - std::min(array.shape[along], kMostTried)) / 2;
  };
  double sum = 0;
  double count = 0;
  Shape index(array.shape.size());
  for (std::size_t line = 0; line < std::min(array.shape[other], kMostTried); ++line) {
    index[other] = start(other) + line;
    for (std::size_t step = 1; step < std::min(array.shape[axis], kMostTried); ++step) {
      index[axis] = start(axis) + step - 1;
      const double before = array.at(index);
      ++index[axis];
      if (const double size = std::abs(array.at(index) - before); std::isfinite(size))
        std::tie(sum, count) = std::pair(sum + size, count + 1);
    }
  }
  return sum / count;
}

/// A body moves less from frame to frame than its joints lie apart, whichever axis is which.
void find_time(const NumpyArray& array, Axes& axes) {
  if (axes.frame < 0 || axes.joint == axes.number || array.shape[axes.frame] < 3 * kFewestJoints) return;
  if (usual_step_along(array, axes.joint, axes.frame) <
      kTimeStepShare * usual_step_along(array, axes.frame, axes.joint))
    std::swap(axes.frame, axes.joint);
}

void read_sighting(const NumpyArray& array, const Axes& axes, Shape& index, Sighting& sighting) {
  const bool is_flat = axes.joint == axes.number;
  const std::size_t scored =
      is_flat && std::ranges::count(kHolisticWidths, array.shape[axes.joint]) > 0 ? kScoredJoints : 0;
  sighting.clear();
  for (std::size_t joint = 0; joint < (array.shape[axes.joint] - scored) / (is_flat ? 3 : 1); ++joint) {
    const auto number = [&](std::size_t which) {
      index[axes.joint] = joint;
      index[axes.number] = is_flat ? 3 * joint + std::min(joint, scored) + which : which;
      return static_cast<float>(array.at(index));
    };
    sighting.position.emplace_back(number(0), number(1), array.shape[axes.number] == 2 ? 0 : number(2));
    if (joint < scored || (!is_flat && array.shape[axes.number] == 4))
      sighting.confidence.push_back(number(3));
  }
  if (scored > 0) sighting.confidence.resize(sighting.position.size(), kNoNumber);
}

void check_length(const Shape& shape) {
  const std::size_t longest = shape.empty() ? 0 : std::ranges::max(shape);
  if (longest > kMaxFrames) fail("has {} frames; the limit is {}", longest, kMaxFrames);
}

Dump dump_of(const NumpyArray& array) {
  array.check_data();
  std::optional<Axes> axes = axes_of(array.shape);
  if (!axes) {
    constexpr std::size_t kHumanMlFeatures = 263;
    fail("holds an array of shape ({}), where joints have (frames, joints, 3){}",
         fmt::join(array.shape, ", "),
         std::ranges::count(array.shape, kHumanMlFeatures) > 0
             ? "; these are HumanML3D's features, so give the joints that are made from them"
             : "");
  }
  find_time(array, *axes);
  const auto size = [&](int axis) { return axis < 0 ? 1 : array.shape[axis]; };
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
int likeness(const NpzMember& member) {
  const std::optional<Axes> axes = axes_of(member.shape);
  if (!axes || !member.is_float) return member.is_pickle ? 0 : -1;
  const std::string name = lowercase(member.name);
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  // 2D keypoints come after any 3D joints, but before a mere table, such as one of boxes.
  if (member.shape[axes->number] == 2 || has("2d")) return member.shape.size() > 2 ? 3 : 1;
  const bool is_named =
      has("3d") || has("reconstruction") || has("joint") || has("keypoint") || has("position");
  return 2 + (is_named ? 3 : 0) + (has("3d") ? 3 : 0) + (member.shape.size() > 2 ? 2 : 0);
}

void add_picture(const NpzMember& member, Dump& dump) {
  const std::string bytes = member.bytes();
  Dump other = dump_of(NumpyArray(bytes));
  for (Body& body : dump.bodies) {
    const auto same = std::ranges::find(other.bodies, body.id, &Body::id);
    if (same != other.bodies.end() && same->frames == body.frames) body.picture = std::move(same->position);
  }
}

/// One frame's array has the joints of a body, or those of each of several.
bool add_array_frame(Input& file, double number, Dump& dump) {
  if (npy_is_cut_short(file)) return false;
  const NumpyArray array(file.rest());
  dump.begin_frame(number);
  if (std::ranges::count(array.shape, 0) > 0) return true;
  array.check_data();
  const std::optional<Axes> axes = axes_of(array.shape);
  if (!axes || axes->person >= 0 || (axes->frame >= 0 && array.shape[axes->frame] > kMaxBodiesInFrame))
    fail("holds an array of shape ({}), where a frame has (joints, 3) or (people, joints, 3)",
         fmt::join(array.shape, ", "));
  std::vector<Sighting> people(axes->frame < 0 ? 1 : array.shape[axes->frame]);
  Shape index(array.shape.size());
  for (std::size_t person = 0; person < people.size(); ++person) {
    if (axes->frame >= 0) index[axes->frame] = person;
    read_sighting(array, *axes, index, people[person]);
  }
  dump.add_anonymous(people);
  return true;
}

}  // namespace

bool npy_is_cut_short(Input& input) {
  return NumpyArray(input.window()).file_bytes() > static_cast<double>(input.size());
}

Dump read_npy(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  if (input.is_folder()) {
    Dump dump;
    dump.times_are_frames = true;
    for_each_frame_file(input, notes,
                        [&](Input& file, double number) { return add_array_frame(file, number, dump); });
    return dump;
  }
  check_length(NumpyArray(input.window()).shape);
  return dump_of(NumpyArray(input.rest()));
}

Dump read_npz(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  const std::vector<NpzMember> members = npz_members(input.rest());
  const NpzMember* best = &*std::ranges::max_element(members, {}, likeness);
  // MediaPipe's two kinds of landmarks have one shape, and the name of one says which it is.
  const NpzMember* picture = nullptr;
  const auto is_world = [](const NpzMember& member) {
    return lowercase(member.name).find("world") != std::string::npos;
  };
  for (const NpzMember& member : members) {
    if (picture != nullptr || is_world(member) == is_world(*best) || member.shape != best->shape) continue;
    picture = is_world(member) ? std::exchange(best, &member) : &member;
  }
  if (members.size() > 1)
    notes.push_back({"read", "guessed_array", "joints taken from " + quote(best->zipped.name)});
  std::vector<std::string> others;
  for (const NpzMember& member : members) {
    if (&member != best && &member != picture && member.shape.size() > 1) others.push_back(member.name);
  }
  note_left_out("other array", others, notes);
  check_length(best->shape);
  const std::string bytes = best->bytes();
  Dump dump = dump_of(NumpyArray(bytes));
  dump.fps = stated_rate(members);
  if (picture != nullptr) add_picture(*picture, dump);
  return dump;
}

}  // namespace posebake
