#include "posebake/formats/joints/layout.hpp"

#include <set>

#include "posebake/core/built_in.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/joints/tracker.hpp"
#include "posebake/formats/names.hpp"

namespace posebake {
namespace {

using Names = std::initializer_list<std::string_view>;

void check_known(std::string_view what, std::string_view name, Names known) {
  if (std::ranges::find(known, name) != known.end()) return;
  fail("unknown {} {}; use {}", what, quote(name), joined({known.begin(), known.end()}));
}

void check_keys(const Json& object, Names known) {
  if (!object.is_object()) fail("expected an object, found {}", quote(object.dump()));
  for (const auto& item : object.items()) check_known("key", item.key(), known);
}

template <class T>
T value_of(const Json& object, const char* key, const T& fallback = {}) {
  try {
    return object.value(key, fallback);
  } catch (const Json::type_error&) {
    fail("\"{}\" cannot be {}", key, quote(object[key].dump()));
  }
}

/// What `lookup` makes of the text at `key`; nothing where the key is absent.
template <class Lookup>
auto named(const Json& object, const char* key, const Lookup& lookup) {
  const auto name = value_of<std::string>(object, key);
  const auto found = lookup(name);
  if (!found && object.contains(key)) fail("unknown {} {}", key, quote(name));
  return found;
}

LayoutJoint parse_joint(const Json& json) {
  check_keys(json, {"name", "aliases", "point", "bone", "rest", "count"});
  LayoutJoint joint{{name_key(value_of<std::string>(json, "name"))},
                    named(json, "point", point_named),
                    named(json, "bone", bone_named)};
  for (const std::string& alias : value_of<std::vector<std::string>>(json, "aliases"))
    joint.keys.push_back(name_key(alias));
  const auto rest = value_of<std::vector<float>>(json, "rest", {1, 0, 0, 0});
  if (rest.size() == 4) joint.rest = Quat(rest[0], rest[1], rest[2], rest[3]);
  if (rest.size() != 4 || !(std::abs(joint.rest.norm() - 1) < 0.05F))
    fail("\"rest\" must be a unit quaternion [w, x, y, z]");
  if (joint.bone && is_finger(*joint.bone)) fail("\"bone\" cannot be a finger");
  joint.rest.normalize();
  return joint;
}

LayoutHands parse_hands(const Json& json) {
  check_keys(json, {"count", "left", "right"});
  LayoutHands hands{value_of<int>(json, "count")};
  auto column = hands.columns.begin();
  for (const char* side : {"left", "right"}) {
    const Json given = json.value(side, Json());
    if (!given.is_number_unsigned() && (!given.is_array() || given.size() != kHandPoints))
      fail("\"{}\" must be the index of a hand's first joint, or a list of {} indices", side, kHandPoints);
    for (int point = 0; point < kHandPoints; ++point) {
      const Json& index = given.is_array() ? given[point] : given;
      if (!index.is_null() && !(index.is_number_unsigned() && index < kMaxBones))
        fail("\"{}\" cannot hold {}", side, quote(index.dump()));
      *column++ = index.is_null() ? -1 : index.get<int>() + (given.is_array() ? 0 : point);
    }
  }
  return hands;
}

void parse_columns(const Json& json, Layout& layout) {
  check_keys(json, {"first", "each_joint"});
  layout.first_columns = value_of<std::vector<std::string>>(json, "first");
  layout.joint_columns = value_of<std::vector<std::string>>(json, "each_joint", {"x", "y", "z"});
  for (const std::string& column : layout.first_columns)
    check_known("column", column, {"time", "frame", "id", "skip"});
  for (const std::string& column : layout.joint_columns) {
    check_known("column", column, {"x", "y", "z", "qw", "qx", "qy", "qz", "confidence", "skip"});
  }
  for (const char* axis : {"x", "y", "z"}) {
    if (std::ranges::count(layout.joint_columns, axis) != 1)
      fail(R"("each_joint" must hold "{}" once)", axis);
  }
}

Layout parse_document(const Json& json) {
  check_keys(json, {"version", "name", "description", "up", "facing", "handedness", "unit", "depth_camera",
                    "by_name_only", "padded_counts", "columns", "joints", "guessed", "hands", "tracker"});
  Layout layout{.name = value_of<std::string>(json, "name", "custom"),
                .padded_counts = value_of<std::vector<int>>(json, "padded_counts"),
                .space = {named(json, "up", axis_named), named(json, "facing", axis_named),
                          named(json, "handedness", handedness_named), named(json, "unit", unit_named)},
                .by_name_only = value_of<bool>(json, "by_name_only"),
                .depth_camera = value_of<bool>(json, "depth_camera"),
                .is_guessed = value_of<bool>(json, "guessed", true)};
  layout.tracker = built_in_tracker(layout.depth_camera ? "depth-camera" : "video");
  if (json.contains("tracker")) change_tracker(layout.tracker, json["tracker"].dump());
  for (const Json& hands : value_of<std::vector<Json>>(json, "hands"))
    layout.hands.push_back(parse_hands(hands));
  if (json.contains("columns")) parse_columns(json["columns"], layout);
  if (!json.contains("joints") || !json["joints"].is_array()) fail("\"joints\" must be a list");

  std::set<Point> points;
  for (const Json& joint : json["joints"]) {
    try {
      const auto point = layout.joints.emplace_back(parse_joint(joint)).point;
      if (point && !points.insert(*point).second) fail("the point {} is used twice", name_of(*point));
      const int count = value_of<int>(joint, "count", 1);
      if (count < 1 || count > kMaxBones - size_of(layout.joints) || (count > 1 && point))
        fail("\"count\" is for joints without a point, up to {} in all", kMaxBones);
      layout.joints.resize(layout.joints.size() + count - 1);
    } catch (const Error& error) {
      fail("joint {}: {}", &joint - &json["joints"][0], error.what());
    }
  }
  for (const Point needed : kTrunkCorners) {
    if (!points.contains(needed))
      fail("no joint has the point {}; both hips and both shoulders are needed", name_of(needed));
  }
  return layout;
}

}  // namespace

Layout parse_layout(std::string_view json, const std::string& file) {
  const Json document = parse_json(json, file);
  check_version(document, 1, file);
  return blaming(file, [&] { return parse_document(document); });
}

const std::vector<Layout>& built_in_layouts() {
  static const std::vector<Layout> layouts = [] {
    std::vector<Layout> all;
    for (const BuiltInFile& file : built_in_files("layouts")) {
      all.emplace_back(parse_layout(file.text, std::string(file.name))).built_in = true;
    }
    return all;
  }();
  return layouts;
}

Layout load_layout(const std::string& name_or_path) {
  std::vector<std::string> names;
  for (const BuiltInFile& file : built_in_files("layouts")) {
    names.emplace_back(file.stem());
    if (file.stem() != lowercase(name_or_path)) continue;
    Layout layout = parse_layout(file.text, names.back());
    layout.built_in = true;
    return layout;
  }
  std::error_code unknown;
  if (!std::filesystem::exists(to_path(name_or_path), unknown)) {
    fail_at({name_or_path}, "is neither a file nor a built-in layout ({})", joined(names));
  }
  Input input(to_path(name_or_path));
  return parse_layout(input.rest(), input.name());
}

HandColumns hands_by_name(const std::vector<std::string>& keys) {
  static const auto names = Json::parse(built_in_files("hands").front().text)["points"]
                                .get<std::vector<std::vector<std::string>>>();
  HandColumns columns;
  columns.fill(-1);
  for (int index = 0; index < size_of(columns); ++index) {
    for (const std::string& name : names[index % kHandPoints]) {
      // Of two wrists, the later is the hand's own.
      const auto found =
          std::find(keys.rbegin(), keys.rend(), name_key((index < kHandPoints ? "left_" : "right_") + name));
      if (found != keys.rend() && columns[index] < 0)
        columns[index] = static_cast<int>(keys.rend() - found) - 1;
    }
  }
  return columns;
}

bool is_joint_key(const std::string& key) {
  static const std::set<std::string> keys = [] {
    std::set<std::string> all;
    for (const Layout& layout : built_in_layouts()) {
      for (const LayoutJoint& joint : layout.joints) all.insert(joint.keys.begin(), joint.keys.end());
    }
    return all;
  }();
  return keys.contains(key);
}

}  // namespace posebake
