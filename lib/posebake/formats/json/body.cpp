#include "posebake/formats/json/body.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/input.hpp"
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

  Vec3 vector() const { return count < 2 ? Vec3::Constant(kNoNumber) : Vec3(at[0], at[1], at[2]); }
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
  bool has_depth = false;
  for (const auto [name, item] : simdjson::dom::object(value)) {
    const JsonKey key = json_key(name);
    if (key >= X && key <= Z) position[index_of(key) - index_of(X)] = static_cast<float>(number_of(item));
    has_depth |= key == Z || key == Position;
    if (key >= TurnX && key <= TurnW)
      turn.coeffs()[index_of(key) - index_of(TurnX)] = static_cast<float>(number_of(item));
    if (key == Position) position = Numbers(item).vector();
    if (key == Orientation) turn = Numbers(item).quaternion();
    if (key == Confidence) set(sighting.confidence, joint, confidence_of(item), kNoNumber);
    if (key == Name && item.is_string() && body.names.size() == joint) body.names.emplace_back(item);
  }
  if (!has_depth) position.z() = 0;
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

std::optional<JsonValue> item_at(JsonValue list, int index) {
  JsonValue item;
  return list.is_array() && index >= 0 && list.at(index).get(item) == simdjson::SUCCESS ? std::optional(item)
                                                                                        : std::nullopt;
}

int length_of(JsonValue list) {
  return list.is_array() ? static_cast<int>(simdjson::dom::array(list).size()) : 0;
}

/// Some estimators list the joints of each person, or of each hand.
bool lists_people(JsonValue joints) {
  const std::optional<JsonValue> first = item_at(joints, 0);
  return first && first->is_array() && !is_joint(*first);
}

std::optional<JsonValue> of_person(std::optional<JsonValue> value, int person) {
  if (value && lists_people(*value)) return item_at(*value, person);
  return person == 0 ? value : std::nullopt;
}

/// A null may stand for a number or for a whole joint, so the first other item decides.
bool is_run_of_numbers(JsonValue joints) {
  if (!joints.is_array()) return false;
  for (const JsonValue item : simdjson::dom::array(joints)) {
    if (!item.is_null() && !item.is_string()) return item.is_number();
    if (!std::isnan(number_of(item))) return true;
  }
  return false;
}

/// One run of numbers: OpenPose's x, y, z and score, or else three for each joint, or else two.
void add_flat_joints(JsonValue joints, Sighting& sighting) {
  std::vector<float> numbers;
  for_each_item(joints, [&](std::string_view /*name*/, JsonValue item) {
    numbers.push_back(static_cast<float>(number_of(item)));
  });
  bool is_scored = numbers.size() % 4 == 0;
  for (std::size_t at = 3; at < numbers.size(); at += 4) is_scored &= numbers[at] >= 0 && numbers[at] <= 1;
  // A run of zeros, for someone who was not found, shows nothing.
  is_scored &= numbers.size() % 3 != 0 || std::ranges::count(numbers, 0.0F) < size_of(numbers);
  const std::size_t width = is_scored ? 4 : numbers.size() % 3 == 0 ? 3 : 2;
  if (numbers.size() % width != 0)
    fail("a body is a run of {} numbers, and not of two, three or four for each joint", numbers.size());
  for (std::size_t at = 0; at < numbers.size(); at += width) {
    sighting.position.emplace_back(numbers[at], numbers[at + 1], width == 2 ? 0 : numbers[at + 2]);
    if (width == 4) sighting.confidence.push_back(numbers[at + 3]);
  }
}

/// Ultralytics has a list for each axis, and one for the scores. False for any other object.
bool add_joints_by_axis(JsonValue joints, Sighting& sighting) {
  if (JsonValue across; joints["x"].get(across) != simdjson::SUCCESS || length_of(across) == 0) return false;
  for_each_item(joints, [&](std::string_view name, JsonValue list) {
    const JsonKey key = json_key(name);
    if (key != Confidence && (key < X || key > Z)) return;
    if (sighting.position.empty()) sighting.position.resize(length_of(list), Vec3::Zero());
    if (length_of(list) != size_of(sighting.position))
      fail("a body's list {} has {}, and the one before it {}", quote(name),
           counted(length_of(list), "number"), sighting.position.size());
    std::size_t joint = 0;
    for_each_item(list, [&](std::string_view /*name*/, JsonValue item) {
      const auto number = static_cast<float>(number_of(item));
      if (key == Confidence) {
        sighting.confidence.push_back(number);
      } else {
        sighting.position[joint++][index_of(key) - index_of(X)] = number;
      }
    });
  });
  return true;
}

/// For a list that is known to be 2D.
void take_thirds_as_scores(Sighting& sighting) {
  const bool has_scores =
      std::ranges::any_of(sighting.position, [](const Vec3& joint) { return joint.z() != 0; });
  if (!has_scores || !sighting.confidence.empty()) return;
  for (Vec3& joint : sighting.position) sighting.confidence.push_back(std::exchange(joint.z(), 0));
}

void add_joints(JsonValue joints, JsonBody& body) {
  if (const auto first = item_at(joints, 0); first && lists_people(joints)) return add_joints(*first, body);
  if (is_run_of_numbers(joints)) return add_flat_joints(joints, body.sighting);
  if (joints.is_object() && add_joints_by_axis(joints, body.sighting)) return;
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
  for_each_item(joints, [&](std::string_view /*name*/, JsonValue joint) {
    const Numbers numbers(joint);
    sighting.picture.emplace_back(numbers.at[0], numbers.at[1], 0);
  });
  if (sighting.picture.size() != sighting.position.size()) sighting.picture.clear();
}

void add_hand(std::optional<JsonValue> joints, int slot, Sighting& sighting) {
  if (!joints || (!joints->is_array() && is_joint(*joints)) ||
      (joints->is_array() && length_of(*joints) < kHandPoints))
    return;
  JsonBody hand;
  hand.read(*joints);
  if (size_of(hand.sighting.position) != kHandPoints) return;
  sighting.hands.resize(2 * std::size_t{kHandPoints}, Vec3::Zero());
  std::ranges::copy(hand.sighting.position, sighting.hands.begin() + std::ptrdiff_t{slot} * kHandPoints);
}

void read_object(JsonValue value, int person, JsonBody& body) {
  std::array<std::optional<JsonValue>, index_of(Confidences) + 1> parts;
  bool is_called_2d = false;
  for (const auto [name, item] : simdjson::dom::object(value)) {
    const JsonKey key = json_key(name);
    if (index_of(key) < size_of(parts)) parts[index_of(key)] = item;
    if (key == Joints) is_called_2d = name.ends_with("2d");
  }
  const auto part = [&](JsonKey key) { return parts[index_of(key)]; };
  if (part(Id)) body.id = id_of(*part(Id));
  // AlphaPose counts its tracks from 1, and gives 0 to everyone if it does not track.
  if (!part(Id) && part(Category) && part(TrackIndex) && number_of(*part(TrackIndex)) >= 1)
    body.id = id_of(*part(TrackIndex));
  if (part(Tracked) && part(Tracked)->is_bool() && !static_cast<bool>(*part(Tracked))) return;
  if (part(Skeleton) && part(Skeleton)->is_object()) return read_object(*part(Skeleton), person, body);

  // Failing all else, its own members may be the joints: {"nose": {"x": ...}, ...}.
  const bool has_world = part(WorldJoints) && (!part(Joints) || !part(WorldJoints)->is_array() ||
                                               length_of(*part(WorldJoints)) != 0);
  const JsonValue joints =
      (has_world ? part(WorldJoints) : part(Joints)).value_or(part(Skeleton).value_or(value));
  if (lists_people(joints)) body.people = length_of(joints);
  add_joints(of_person(joints, person).value_or(joints), body);
  Sighting& sighting = body.sighting;
  // COCO's results, which name a category, are 2D too.
  if (!has_world && (is_called_2d || (part(Category) && part(Picture)))) take_thirds_as_scores(sighting);
  if (const auto picture = of_person(part(Joints), person); picture && has_world)
    add_picture(*picture, sighting);
  // The hands of a list are in no order, and are put on their sides later.
  const auto either = [&](JsonKey world, JsonKey other) { return part(world) ? part(world) : part(other); };
  for (const int slot : {0, 1}) {
    if (body.people == 1) add_hand(of_person(either(WorldHands, Hands), slot), slot, sighting);
    add_hand(
        of_person(slot == 0 ? either(LeftWorldHand, LeftHand) : either(RightWorldHand, RightHand), person),
        slot, sighting);
  }
  if (part(Orientations)) add_orientations(*part(Orientations), sighting);
  if (part(Confidences) && (part(Confidences)->is_array() || part(Confidences)->is_object())) {
    sighting.confidence.clear();
    const bool lists_each = length_of(*part(Confidences)) == body.people;
    for_each_item(item_at(*part(Confidences), lists_each ? person : -1).value_or(*part(Confidences)),
                  [&](std::string_view /*name*/, JsonValue item) {
                    sighting.confidence.push_back(confidence_of(item));
                  });
  }
}

}  // namespace

JsonValue JsonParser::parse(std::string& text) {
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  JsonValue value;
  const simdjson::error_code failure = parser_.parse(text.data(), text.size(), false).get(value);
  if (failure == simdjson::UTF8_ERROR) fail("is not UTF-8, as JSON must be; save the file again as UTF-8");
  if (failure != simdjson::SUCCESS) fail("is not valid JSON: {}", simdjson::error_message(failure));
  return value;
}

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

void JsonBody::read(JsonValue value, int person) {
  people = 1;
  id.clear();
  sighting.clear();
  names.clear();
  if (value.is_object()) {
    read_object(value, person, *this);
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
