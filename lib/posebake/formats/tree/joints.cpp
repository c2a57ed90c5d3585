#include "posebake/formats/tree/joints.hpp"

#include "posebake/core/text.hpp"

namespace posebake {
namespace {

/// A position, a quaternion and a confidence.
constexpr std::size_t kWidestJoint = 8;
/// MediaPipe Holistic is often saved flat, with a visibility after each of the body's 33 points only.
constexpr std::array<std::size_t, 2> kHolisticRuns{258, 1662};
constexpr std::size_t kMhrJoints = 70;
constexpr std::size_t kMediaPipeJoints = 33;

int axis_of(TreeKey key, TreeKey first) { return index_of(key) - index_of(first); }
bool is_label(Value value) { return value.is_text() && std::isnan(value.number()); }

/// A list's numbers, or an object's x, y, z and w.
struct JointNumbers {
  explicit JointNumbers(Value value, std::size_t first = 0) { read(value, first); }

  void read(Value value, std::size_t first) {
    if (value.is_list()) count = value.size() - first;
    for (std::size_t index = 0; index < std::min(count, at.size()); ++index)
      at[index] = float_of(value[first + index]);
    for (const auto& [name, item] : value.members()) {
      const TreeKey key = tree_key(name);
      if (key == TreeKey::Vector && count == 0) return read(item, 0);
      if (key < TreeKey::X || key > TreeKey::W) continue;
      at[axis_of(key, TreeKey::X)] = float_of(item);
      named = true;
      ++count;
    }
  }

  Vec3 vector() const { return count < 2 ? Vec3::Constant(kNoNumber) : Vec3(at[0], at[1], at[2]); }
  /// In a list, w comes first.
  Quat quaternion(int first = 0) const {
    return named ? Quat(at[3], at[0], at[1], at[2])
                 : Quat(at[first], at[first + 1], at[first + 2], at[first + 3]);
  }

  std::array<float, kWidestJoint> at{};
  std::size_t count = 0;
  bool named = false;
};

/// A score, a list of one score, or the name of a Kinect's level.
float confidence_of(Value value) {
  if (!value.is_text()) return float_of(value.is_list() ? value[0] : value);
  const std::string level = lowercase(value.text());
  if (level.ends_with("nottracked") || level.ends_with("none")) return 0;
  return level.ends_with("inferred") || level.ends_with("low")
             ? 1.0F
             : static_cast<float>(parse_number(level).value_or(2));
}

template <class T>
void set_joint(std::vector<T>& values, std::size_t joint, const T& value, const T& fill) {
  if (values.size() <= joint) values.resize(joint + 1, fill);
  values[joint] = value;
}

/// A protocol buffer's JSON wraps each list as {"landmark": [...]}.
Value unwrapped(Value joints) {
  for (const auto& [name, item] : joints.members()) {
    if (item.is_list() && item.size() > kWidestJoint && tree_key(name) == TreeKey::Joints) return item;
  }
  return joints;
}

/// Ultralytics has a list for each axis.
bool has_axes(Value object) { return object.member("x").is_list(); }

/// OpenPose's x, y, z and score, or else three for each joint, or else two. 0 if none fits.
std::size_t width_of_run(std::span<const float> run) {
  bool is_scored = run.size() % 4 == 0;
  std::size_t positive = 0;
  for (std::size_t at = 3; at < run.size(); at += 4) {
    if (run[at] < 0 || run[at] > 1) is_scored = false;
    positive += run[at] > 0 ? 1 : 0;
  }
  if (is_scored && (run.size() % 3 != 0 || 8 * positive > run.size())) return 4;
  return run.size() % 3 == 0 ? 3 : run.size() % 2 == 0 ? 2 : 0;
}

/// Data sets for classifiers put a class at one end of each row, as a word or as the only whole number.
std::span<const float> without_label(Value run, std::span<const float> numbers) {
  if (numbers.size() < 3 * kFewestJoints) return numbers;
  const std::size_t last = numbers.size() - 1;
  if (is_label(run[0]) != is_label(run[last]))
    return is_label(run[0]) ? numbers.last(last) : numbers.first(last);
  const auto is_whole = [](float number) { return number == std::floor(number); };
  if (last % 3 != 0 || width_of_run(numbers) == 4 || is_whole(numbers[1]) || is_whole(numbers[last - 2]) ||
      is_whole(numbers[0]) == is_whole(numbers[last]))
    return numbers;
  return is_whole(numbers[0]) ? numbers.last(last) : numbers.first(last);
}

/// For a list that is known to be 2D.
void take_thirds_as_scores(Sighting& sighting) {
  const bool has_scores =
      std::ranges::any_of(sighting.position, [](const Vec3& joint) { return joint.z() != 0; });
  if (!has_scores || !sighting.confidence.empty()) return;
  for (Vec3& joint : sighting.position) sighting.confidence.push_back(std::exchange(joint.z(), 0));
}

void read_orientations(Value orientations, Sighting& sighting) {
  sighting.orientation.assign(sighting.position.size(), Quat(0, 0, 0, 0));
  for (std::size_t joint = 0; joint < std::min(orientations.size(), sighting.position.size()); ++joint) {
    Value turn = orientations[joint];
    for (const auto& [name, inner] : turn.members())
      turn = tree_key(name) == TreeKey::Orientation ? inner : turn;
    sighting.orientation[joint] = JointNumbers(turn).quaternion();
  }
}

}  // namespace

bool is_joint(Value value) {
  if (value.is_list()) {
    const Value number = value[value.size() / 2];
    return value.size() >= 2 && value.size() <= kWidestJoint &&
           (number.is_null() || number.kind() == Value::Kind::Number || !std::isnan(number.number()));
  }
  return std::ranges::any_of(value.members(),
                             [](const ValueMember& member) {
                               const TreeKey key = tree_key(member.name);
                               return (key == TreeKey::X && !member.value.is_list()) ||
                                      key == TreeKey::Position;
                             }) &&
         unwrapped(value).is_object();
}

JointsForm joints_form(Value value) {
  const ArrayShape shape = value.shape();
  const std::size_t rank = shape.size();
  const Value leaf = value.leaf();
  if (!leaf.is_object()) {
    if (rank == 0) return {};
    if (shape.back() > kWidestJoint) return {rank - 1, shape.back() / 3, 1};
    return rank == 1 ? JointsForm() : JointsForm{rank - 2, shape[rank - 2], shape.back()};
  }
  if (rank > 0 && is_joint(leaf)) return {rank - 1, shape.back()};
  if (has_axes(leaf)) return {rank, leaf.member("x").size()};
  if (const Value inner = unwrapped(leaf); inner.is_list()) return {rank, inner.size()};
  return {rank, static_cast<std::size_t>(std::ranges::count_if(leaf.members(), [](const ValueMember& member) {
            return member.value.size() > 0 && tree_key(member.name) == TreeKey::Other &&
                   is_joint(member.value);
          }))};
}

/// [x, y, z], then perhaps a quaternion, then perhaps a confidence. Its name may come first.
void JointsReader::add_listed_joint(Value joint) {
  const std::size_t index = sighting.position.size();
  const bool is_named = joint.size() > 2 && is_label(joint[0]) && !is_label(joint[1]);
  if (is_named && names.size() == index) names.push_back(joint[0].text());
  const JointNumbers numbers(joint, is_named ? 1 : 0);
  sighting.position.push_back(numbers.vector());
  if (numbers.count == 7 || numbers.count == 8)
    set_joint(sighting.orientation, index, numbers.quaternion(3), Quat(0, 0, 0, 0));
  if (numbers.count == 4 || numbers.count == 5 || numbers.count == 8)
    set_joint(sighting.confidence, index, numbers.at[numbers.count == 8 ? 7 : 3], kNoNumber);
}

void JointsReader::add_joint(Value joint) {
  using enum TreeKey;
  if (!joint.is_object()) return add_listed_joint(joint);
  const std::size_t index = sighting.position.size();
  Vec3 position(kNoNumber, kNoNumber, 0);
  Quat turn(0, 0, 0, 0);
  for (const auto& [name, item] : joint.members()) {
    const TreeKey key = tree_key(name);
    if (key >= X && key <= Z) position[axis_of(key, X)] = float_of(item);
    if (key >= TurnX && key <= TurnW) turn.coeffs()[axis_of(key, TurnX)] = float_of(item);
    if (key == Position) position = JointNumbers(item).vector();
    if (key == Orientation) turn = JointNumbers(item).quaternion();
    if (key == Confidence) set_joint(sighting.confidence, index, confidence_of(item), kNoNumber);
    if (key == Id) numbers_.push_back(item.number());
    if (key == Name && item.is_text() && names.size() == index) names.push_back(item.text());
  }
  sighting.position.push_back(position);
  if (turn.squaredNorm() > 0) set_joint(sighting.orientation, index, turn, Quat(0, 0, 0, 0));
}

void JointsReader::add_run(Value run) {
  std::vector<float> all(run.size());
  for (std::size_t at = 0; at < all.size(); ++at) all[at] = float_of(run[at]);
  if (std::ranges::none_of(all, [](float number) { return std::abs(number) > 0; })) return;
  const std::span<const float> numbers = without_label(run, all);
  had_labels |= numbers.size() < all.size();
  const std::size_t scored = std::ranges::count(kHolisticRuns, numbers.size()) > 0 ? kMediaPipeJoints : 0;
  if (std::exchange(run_length_, numbers.size()) != numbers.size())
    run_width_ = scored > 0 ? 3 : width_of_run(numbers);
  if (run_width_ == 0)
    fail("a body is a run of {} numbers, and not of two, three or four for each joint", numbers.size());
  for (std::size_t at = 0; at < numbers.size();) {
    const std::size_t width = sighting.position.size() < scored ? 4 : run_width_;
    sighting.position.emplace_back(numbers[at], numbers[at + 1], width == 2 ? 0 : numbers[at + 2]);
    if (width == 4) sighting.confidence.push_back(numbers[at + 3]);
    at += width;
  }
}

void JointsReader::add_axes(Value axes) {
  sighting.position.resize(axes.member("x").size(), Vec3::Zero());
  for (const auto& [name, list] : axes.members()) {
    const TreeKey key = tree_key(name);
    if (key != TreeKey::Confidence && (key < TreeKey::X || key > TreeKey::Z)) continue;
    if (list.size() != sighting.position.size())
      fail("a body's list {} has {}, and the one before it {}", quote(name),
           counted(static_cast<long>(list.size()), "number"), sighting.position.size());
    if (key == TreeKey::Confidence) sighting.confidence.resize(list.size());
    for (std::size_t joint = 0; joint < list.size(); ++joint) {
      (key == TreeKey::Confidence ? sighting.confidence[joint]
                                  : sighting.position[joint][axis_of(key, TreeKey::X)]) =
          float_of(list[joint]);
    }
  }
}

/// cvzone puts each joint's number before its place.
void JointsReader::drop_numbering(Value joints) {
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (joints[joint].size() < 3 || !joints[joint].is_list() ||
        joints[joint][0].number() != static_cast<double>(joint))
      return;
  }
  sighting.clear();
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const JointNumbers numbers(joints[joint], 1);
    sighting.position.push_back(numbers.vector());
    if (numbers.count == 4) set_joint(sighting.confidence, joint, numbers.at[3], kNoNumber);
  }
}

void JointsReader::read(Value joints) {
  sighting.clear();
  names.clear();
  numbers_.clear();
  joints = unwrapped(joints);
  if (joints.size() > 4 * std::size_t{kMaxBones})
    fail("this body has {} joints; the limit is {}", joints.size(), kMaxBones);
  if (has_axes(joints)) {
    add_axes(joints);
  } else if (joints.is_object()) {
    for (const auto& [name, joint] : joints.members()) {
      if (!joint.is_null() && !is_joint(joint)) continue;
      names.push_back(name);
      add_joint(joint);
    }
  } else if (joints[0].size() == 0 && !joints.leaf().is_object() && joints.shape().size() == 1) {
    add_run(joints);
  } else {
    for (std::size_t joint = 0; joint < joints.size(); ++joint) add_joint(joints[joint]);
    drop_numbering(joints);
  }
  // Someone who is not there fills their place with zeros or NaN.
  const std::size_t count = sighting.position.size();
  if (count < kFewestJoints || std::ranges::none_of(sighting.position, is_present)) sighting.clear();
  if (!sighting.orientation.empty()) sighting.orientation.resize(count, Quat(0, 0, 0, 0));
  if (!sighting.confidence.empty()) sighting.confidence.resize(count, kNoNumber);
  if (names.size() != count) names.clear();
}

/// Scripts for MediaPipe often save only the landmarks that were seen, each with its number and its
/// visibility.
void JointsReader::place_by_number() {
  const std::size_t count = sighting.position.size();
  if (count == 0 || numbers_.size() != count || !names.empty() || !sighting.orientation.empty()) return;
  const auto is_place = [](double number) { return number >= 0 && number < kMaxBones; };
  if (!std::ranges::all_of(numbers_, is_place) ||
      std::ranges::adjacent_find(numbers_, [](double one, double next) { return next < one + 1; }) !=
          numbers_.end())
    return;
  const auto needed = static_cast<std::size_t>(numbers_.back()) + 1;
  const bool has_holes = needed > count + (numbers_.front() == 1 ? 1 : 0);
  if (numbered_places_ == 0 && has_holes)
    numbered_places_ = std::max(needed, sighting.confidence.empty() ? 0 : kMediaPipeJoints);
  if (numbered_places_ < needed) return;
  const Sighting given = sighting;
  sighting.position.assign(numbered_places_, Vec3::Zero());
  if (!given.confidence.empty()) sighting.confidence.assign(numbered_places_, 0);
  for (std::size_t joint = 0; joint < count; ++joint) {
    const auto place = static_cast<std::size_t>(numbers_[joint]);
    sighting.position[place] = given.position[joint];
    if (!given.confidence.empty()) sighting.confidence[place] = given.confidence[joint];
  }
}

/// The hands of a list are in no order, and are put on their sides later.
void JointsReader::add_hands(const Fields& fields) {
  using enum TreeKey;
  const auto either = [&](TreeKey world, TreeKey other) {
    return fields[fields.has(world) ? world : other].value;
  };
  const Value both = either(WorldHands, Hands);
  const bool is_one = both.size() > 2;
  const std::array hands{is_one ? both : both[0], is_one ? Value() : both[1], either(LeftWorldHand, LeftHand),
                         either(RightWorldHand, RightHand)};
  for (std::size_t slot = 0; slot < hands.size(); ++slot) {
    const Value joints = hands[slot].is_list() && hands[slot].size() == 1 ? hands[slot][0] : hands[slot];
    if (const JointsForm form = joints_form(joints); form.lead > 0 || form.count < kFewestJoints) continue;
    JointsReader hand;
    hand.read(joints);
    if (size_of(hand.sighting.position) != kHandPoints) continue;
    sighting.hands.resize(2 * std::size_t{kHandPoints}, Vec3::Zero());
    std::ranges::copy(hand.sighting.position, &sighting.hands[slot % 2 * kHandPoints]);
  }
}

void JointsReader::read(const Fields& fields, TreeKey key) {
  using enum TreeKey;
  read(fields[key].value);
  place_by_number();
  const std::size_t count = sighting.position.size();
  if (count == 0) return;
  // COCO's results, which name a category, are 2D too.
  if (key == FlatJoints || (key == Joints && fields.has(Category) && fields.has(Picture)))
    take_thirds_as_scores(sighting);
  if (const Value seen = fields[fields.picture_key()].value;
      key == WorldJoints && seen.size() > 0 && joints_form(seen).lead == 0) {
    JointsReader picture;
    picture.numbered_places_ = numbered_places_;
    picture.read(seen);
    picture.place_by_number();
    if (picture.sighting.position.size() == count) sighting.picture = std::move(picture.sighting.position);
    for (Vec3& point : sighting.picture) point.z() = 0;
  }
  // SAM 3D Body gives its keypoints about the body's own origin, and that origin's place beside them.
  if (const Value place = fields[Camera].value;
      key == WorldJoints && count == kMhrJoints && place.is_list() && place.size() == 3) {
    for (Vec3& point : sighting.position) point += JointNumbers(place).vector();
  }
  add_hands(fields);
  if (fields.has(Orientations)) read_orientations(fields[Orientations].value, sighting);
  Value scores = fields[Confidences].value;
  if (scores.size() == 1) scores = scores[0];
  if (scores.size() == count) {
    sighting.confidence.resize(count);
    for (std::size_t joint = 0; joint < count; ++joint)
      sighting.confidence[joint] = confidence_of(scores[joint]);
  }
}

}  // namespace posebake
