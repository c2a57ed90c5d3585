#include "posebake/api/footage.hpp"

#include <fmt/ranges.h>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/tree/reader.hpp"

namespace posebake {
namespace {

/// Returns the number of frames.
std::size_t check_sizes(const TrackedPoints& points) {
  if (points.joint_count < 1) fail("joint_count is {}", points.joint_count);
  const auto joints = static_cast<std::size_t>(points.joint_count);
  const std::size_t frames = points.xyz.size() / (3 * joints);
  if (frames == 0 || points.xyz.size() != 3 * joints * frames)
    fail("xyz has {} numbers, and each frame needs {}", points.xyz.size(), 3 * joints);
  const auto check = [](const char* name, std::size_t size, std::size_t wanted) {
    if (size != 0 && size != wanted) fail("{} has {} entries, and needs {} or none", name, size, wanted);
  };
  check("joint_names", points.joint_names.size(), joints);
  check("confidence", points.confidence.size(), joints * frames);
  check("times_s", points.times_s.size(), frames);
  if (points.times_s.empty() && !is_rate(points.fps))
    fail("fps must be from {} to {}, not {}", kMinFps, kMaxFps, points.fps);
  return frames;
}

Dump dump_of_points(const TrackedPoints& points) {
  const std::size_t frames = check_sizes(points);
  Dump dump;
  dump.joint_names = points.joint_names;
  dump.seconds_per_time = 1;
  dump.fps = points.times_s.empty() ? points.fps : 0;
  Sighting sighting;
  for (std::size_t frame = 0, at = 0; frame < frames; ++frame) {
    sighting.clear();
    for (int joint = 0; joint < points.joint_count; ++joint, ++at) {
      sighting.position.emplace_back(&points.xyz[3 * at]);
      if (!points.confidence.empty()) sighting.confidence.push_back(points.confidence[at]);
    }
    dump.begin_frame(points.times_s.empty() ? kNoTime : points.times_s[frame]);
    dump.add("1", sighting);
  }
  return dump;
}

/// Turns each kind of data into a Value. Texts and arrays are not copied, so the data must outlive the tree.
struct DataAsValue {
  Value operator()(std::monostate /*nothing*/) const { return {}; }
  Value operator()(bool truth) const { return Value::boolean(truth); }
  Value operator()(std::int64_t number) const {
    return number < 0 ? Value(static_cast<double>(number)) : tree.whole(number);
  }
  Value operator()(double number) const { return Value(number); }
  Value operator()(const std::string& text) const { return Value::of_text(text); }

  template <class Number>
  Value operator()(const TrackedArray<Number>& array) const {
    double count = 1;
    for (const std::size_t size : array.shape) count *= static_cast<double>(size);
    if (array.shape.size() > kMaxArrayAxes || count != static_cast<double>(array.numbers.size()))
      fail("an array of shape ({}) has {} numbers", fmt::join(array.shape, ", "), array.numbers.size());
    const std::string_view bytes(reinterpret_cast<const char*>(array.numbers.data()),
                                 sizeof(Number) * array.numbers.size());
    return tree.array(
        {{std::is_integral_v<Number> ? 'i' : 'f', sizeof(Number)}, array.shape, [bytes] { return bytes; }});
  }

  Value operator()(const TrackedData::List& items) const {
    const Value list = tree.list();
    for (const TrackedData& item : items) ValueTree::contents(list).items.push_back(inner(item));
    return list;
  }

  Value operator()(const TrackedData::Dictionary& members) const {
    const Value object = tree.object();
    for (const auto& [name, item] : members)
      ValueTree::contents(object).members.push_back({name, inner(item)});
    return object;
  }

  Value inner(const TrackedData& data) const {
    if (depth == kMaxJsonDepth) fail("is nested more deeply than the limit of {} levels", kMaxJsonDepth);
    return std::visit(DataAsValue{tree, depth + 1}, data.value);
  }

  ValueTree& tree;
  int depth = 0;
};

}  // namespace

std::string name_of(const Footage& footage, int view) {
  if (const auto* file = std::get_if<std::filesystem::path>(&footage)) return to_utf8(*file);
  if (view > 0) return fmt::format("views[{}]", view - 1);
  return std::holds_alternative<TrackedPoints>(footage) ? "the tracked points" : "the tracked data";
}

Dump dump_of(const Footage& footage, const ReadOptions& options, Notes& notes) {
  if (const auto* file = std::get_if<std::filesystem::path>(&footage))
    return dump_of_view(*file, options, notes);
  if (const auto* points = std::get_if<TrackedPoints>(&footage)) return dump_of_points(*points);
  ValueTree tree;
  return read_tree(std::visit(DataAsValue{tree}, std::get<TrackedData>(footage).value), options, notes);
}

Baked bake(const Footage& footage, const Settings& settings) {
  if (const auto* file = std::get_if<std::filesystem::path>(&footage)) {
    Input input(*file);
    return bake(input, settings);
  }
  return blaming(name_of(footage), [&] {
    Notes notes;
    Baked baked = bake(dump_of(footage, settings.read, notes), settings);
    baked.notes.insert(baked.notes.begin(), notes.begin(), notes.end());
    return baked;
  });
}

}  // namespace posebake
