#include "posebake/formats/json/body.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/json/keys.hpp"

namespace posebake {
namespace {

using enum JsonKey;

/// A list's numbers, or an object's x, y, z and w.
struct Numbers {
  explicit Numbers(JsonValue value) { read(value); }

  void read(JsonValue value) {
    if (value.is_array()) {
      for (const JsonValue item : simdjson::dom::array(value)) {
        if (count < size_of(at)) at[count] = static_cast<float>(number_of(item));
        ++count;
      }
    } else if (value.is_object()) {
      for (const auto [name, item] : simdjson::dom::object(value)) {
        const JsonKey key = json_key(name);
        if (key == Vector && count == 0) return read(item);
        if (key < X || key > W) continue;
        at[index_of(key) - index_of(X)] = static_cast<float>(number_of(item));
        named = true;
        ++count;
      }
    }
  }

  Vec3 vector() const {
    if (count == 2) refuse_2d();
    return count < 3 ? Vec3::Constant(kNoNumber) : Vec3(at[0], at[1], at[2]);
  }
  /// In a list, w comes first.
  Quat quaternion(int first = 0) const {
    return named ? Quat(at[3], at[0], at[1], at[2])
                 : Quat(at[first], at[first + 1], at[first + 2], at[first + 3]);
  }

  std::array<float, 8> at{};
  int count = 0;
  bool named = false;
};

/// A score, a list of one score, or the name of a Kinect's level.
float confidence_of(JsonValue value) {
  if (value.is_array()) return Numbers(value).at[0];
  if (!value.is_string()) return static_cast<float>(number_of(value));
  const std::string level = lowercase(std::string_view(value));
  if (level.ends_with("nottracked") || level.ends_with("none")) return 0;
  return level.ends_with("inferred") || level.ends_with("low")
             ? 1.0F
             : static_cast<float>(parse_number(level).value_or(2));
}

template <class T>
void set(std::vector<T>& values, std::size_t joint, const T& value, const T& fill) {
  if (values.size() <= joint) values.resize(joint + 1, fill);
  values[joint] = value;
}

void set_turn(Sighting& sighting, std::size_t joint, const Quat& turn) {
  set(sighting.orientation, joint, turn, Quat(0, 0, 0, 0));
}

/// [x, y, z], then perhaps a quaternion, then perhaps a confidence.
void add_listed_joint(JsonValue value, Sighting& sighting) {
  const Numbers numbers(value);
  const std::size_t joint = sighting.position.size();
  sighting.position.push_back(numbers.vector());
  if (numbers.count == 7 || numbers.count == 8) set_turn(sighting, joint, numbers.quaternion(3));
  if (numbers.count == 4 || numbers.count == 5) set(sighting.confidence, joint, numbers.at[3], kNoNumber);
  if (numbers.count == 8) set(sighting.confidence, joint, numbers.at[7], kNoNumber);
}

void add_joint(JsonValue value, JsonBody& body) {
  Sighting& sighting = body.sighting;
  if (!value.is_object()) return add_listed_joint(value, sighting);
  const std::size_t joint = sighting.position.size();
  Vec3 position = Vec3::Constant(kNoNumber);
  Quat turn(0, 0, 0, 0);
  int axes = 0;
  for (const auto [name, item] : simdjson::dom::object(value)) {
    const JsonKey key = json_key(name);
    if (key >= X && key <= Z) position[index_of(key) - index_of(X)] = static_cast<float>(number_of(item));
    axes += key >= X && key <= Z ? 1 : 0;
    if (key >= TurnX && key <= TurnW)
      turn.coeffs()[index_of(key) - index_of(TurnX)] = static_cast<float>(number_of(item));
    if (key == Position) position = Numbers(item).vector();
    if (key == Orientation) turn = Numbers(item).quaternion();
    if (key == Confidence) set(sighting.confidence, joint, confidence_of(item), kNoNumber);
    if (key == Name && item.is_string() && body.names.size() == joint) body.names.emplace_back(item);
  }
  if (axes == 2) refuse_2d();
  sighting.position.push_back(position);
  if (turn.squaredNorm() > 0) set_turn(sighting, joint, turn);
}

/// Calls `visit` with each value of a list or an object, and its key.
template <class Visit>
void for_each_item(JsonValue value, const Visit& visit) {
  if (value.is_array()) {
    for (const JsonValue item : simdjson::dom::array(value)) visit(std::string_view(), item);
  } else if (value.is_object()) {
    for (const auto [name, item] : simdjson::dom::object(value)) visit(name, item);
  }
}

void add_joints(JsonValue joints, JsonBody& body) {
  // Some estimators wrap one person's joints in a list of people.
  if (JsonValue first; joints.is_array() && joints.at(0).get(first) == simdjson::SUCCESS) {
    if (first.is_array() && !is_joint(first)) return add_joints(first, body);
    if (first.is_number()) refuse_2d();  // OpenPose's and COCO's flat x, y, score.
  }
  for_each_item(joints, [&](std::string_view name, JsonValue joint) {
    if (!name.empty() && !joint.is_null() && !is_joint(joint)) return;
    if (!name.empty()) body.names.push_back(name);
    add_joint(joint, body);
  });
}

void add_orientations(JsonValue orientations, Sighting& sighting) {
  sighting.orientation.clear();
  for_each_item(orientations, [&](std::string_view /*name*/, JsonValue item) {
    for_each_item(item, [&](std::string_view name, JsonValue inner) {
      if (!name.empty() && json_key(name) == Orientation) item = inner;
    });
    sighting.orientation.push_back(Numbers(item).quaternion());
  });
}

std::string id_of(JsonValue value) {
  if (value.is_string()) return std::string(std::string_view(value));
  if (std::uint64_t whole = 0; value.get(whole) == simdjson::SUCCESS) return std::to_string(whole);
  return number_of(value) >= 0 ? fmt::format("{}", number_of(value)) : "";  // Trackers give -1 for none.
}

/// The image landmarks beside the world ones. Only x and y count, so they may be 2D. Any other list is left
/// out.
void add_picture(JsonValue joints, Sighting& sighting) {
  if (JsonValue first; joints.is_array() && joints.at(0).get(first) == simdjson::SUCCESS &&
                       first.is_array() && !is_joint(first))
    return add_picture(first, sighting);
  for_each_item(joints, [&](std::string_view /*name*/, JsonValue joint) {
    const Numbers numbers(joint);
    sighting.picture.emplace_back(numbers.at[0], numbers.at[1], 0);
  });
  if (sighting.picture.size() != sighting.position.size()) sighting.picture.clear();
}

void read_object(JsonValue value, JsonBody& body) {
  std::array<std::optional<JsonValue>, index_of(Confidences) + 1> parts;
  for (const auto [name, item] : simdjson::dom::object(value)) {
    if (const int key = index_of(json_key(name)); key < size_of(parts)) parts[key] = item;
  }
  const auto part = [&](JsonKey key) { return parts[index_of(key)]; };
  if (part(Id)) body.id = id_of(*part(Id));
  if (part(Tracked) && part(Tracked)->is_bool() && !static_cast<bool>(*part(Tracked))) return;
  if (part(Skeleton) && part(Skeleton)->is_object()) return read_object(*part(Skeleton), body);

  // Failing all else, its own members may be the joints: {"nose": {"x": ...}, ...}.
  add_joints(part(WorldJoints).value_or(part(Joints).value_or(part(Skeleton).value_or(value))), body);
  Sighting& sighting = body.sighting;
  if (part(WorldJoints) && part(Joints)) add_picture(*part(Joints), sighting);
  if (part(Orientations)) add_orientations(*part(Orientations), sighting);
  if (part(Confidences)) {
    sighting.confidence.clear();
    for_each_item(*part(Confidences), [&](std::string_view /*name*/, JsonValue item) {
      sighting.confidence.push_back(confidence_of(item));
    });
  }
}

}  // namespace

double number_of(JsonValue value) {
  if (double number = 0; value.get(number) == simdjson::SUCCESS) return number;
  return value.is_string() ? parse_number(std::string_view(value)).value_or(kNoTime) : kNoTime;
}

bool is_joint(JsonValue value) {
  bool found = false;
  std::size_t items = 0;
  for_each_item(value, [&](std::string_view name, JsonValue item) {
    ++items;
    found |= name.empty() ? item.is_null() || !std::isnan(number_of(item))
                          : json_key(name) == X || json_key(name) == Position;
  });
  return found && (value.is_object() || (items >= 2 && items <= 8));
}

void JsonBody::read(JsonValue value) {
  id.clear();
  sighting.clear();
  names.clear();
  if (value.is_object()) {
    read_object(value, *this);
  } else {
    add_joints(value, *this);
  }
  const std::size_t joints = sighting.position.size();
  if (joints < 4) sighting.clear();  // A stray vector, such as a floor plane.
  if (!sighting.orientation.empty()) sighting.orientation.resize(joints, Quat(0, 0, 0, 0));
  if (!sighting.confidence.empty()) sighting.confidence.resize(joints, kNoNumber);
  if (names.size() != joints) names.clear();
}

}  // namespace posebake
