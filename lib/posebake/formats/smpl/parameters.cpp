#include "posebake/formats/smpl/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

using Named = NamedArrays::value_type;

constexpr std::size_t kSmplhJoints = 52;
constexpr std::size_t kSmplxJoints = 55;

/// The joints that an array of each kind may have. EasyMocap's 26 and 29 end in the hands' principal
/// components.
std::vector<std::size_t> joint_counts(SmplKey key) {
  if (key == SmplKey::FullPose) return {22, 24, 26, 29, kSmplhJoints, kSmplxJoints};
  if (key == SmplKey::BodyPose) return {21, 22, 23};
  if (key == SmplKey::BothHands) return {2 * std::size_t{kSmplHandJoints}};
  return {key == SmplKey::LeftHand || key == SmplKey::RightHand ? std::size_t{kSmplHandJoints} : 1};
}

/// How an array's last axes make one frame.
struct Form {
  std::size_t joints;
  std::size_t numbers;  ///< For each joint: 3 for an axis times an angle, or 9 for a matrix.
  std::size_t axes;
};

std::optional<Form> form_of(SmplKey key, const std::vector<std::size_t>& shape) {
  std::optional<Form> found;
  double size = 1;
  for (std::size_t axes = 1; axes <= std::min<std::size_t>(shape.size(), 3); ++axes) {
    size *= static_cast<double>(shape[shape.size() - axes]);
    for (const std::size_t joints : joint_counts(key)) {
      const bool is_matrix = size == 9.0 * static_cast<double>(joints) && key != SmplKey::Translation &&
                             (joints > 1 || axes == 1 || shape.size() > 2);
      if (is_matrix ||
          (size == 3.0 * static_cast<double>(joints) && (!found || shape[shape.size() - axes] == 1)))
        found = Form{joints, is_matrix ? 9U : 3U, axes};
    }
    if (found && found->joints > 1) break;
  }
  return found;
}

const Named* find(const NamedArrays& arrays, SmplKey key) {
  const auto is_world = [](const Named& named) {
    return named.first.find("world") != std::string::npos ||
           named.first.find("params_global") != std::string::npos;
  };
  const Named* best = nullptr;
  for (const Named& named : arrays) {
    if (smpl_key(named.first) == key && !named.second.values.empty() &&
        (best == nullptr || (is_world(named) && !is_world(*best))))
      best = &named;
  }
  return best;
}

/// Empty where there is no such array. `frames` is what it must have, or 0.
Grid<Quat> turns_of(const Named* named, int frames) {
  if (named == nullptr) return {};
  const NumberArray& array = named->second;
  const std::optional<Form> form = form_of(smpl_key(named->first), array.shape);
  if (!form)
    fail("its {} has the shape ({}), which is no SMPL pose as axis-angles or matrices", quote(named->first),
         fmt::join(array.shape, ", "));
  const std::size_t rows = array.values.size() / (form->joints * form->numbers);
  if (rows > kMaxFrames) fail("has {} frames; the limit is {}", rows, kMaxFrames);
  if (frames > 0 && static_cast<int>(rows) != frames)
    fail("its {} has {}, and its pose has {}", quote(named->first), counted(static_cast<long>(rows), "frame"),
         frames);
  Grid<Quat> turns(static_cast<int>(rows), static_cast<int>(form->joints), Quat::Identity());
  const float* numbers = array.values.data();
  for (Quat& turn : turns.cells()) {
    if (!(Eigen::Map<const Eigen::ArrayXf>(numbers, static_cast<int>(form->numbers)).abs().sum() < 1000)) {
      turn.coeffs().setConstant(std::nanf(""));
    } else if (form->numbers == 3) {
      turn = from_rotation_vector(Vec3(numbers));
    } else {
      turn = look_rotation({numbers[2], numbers[5], numbers[8]}, {numbers[1], numbers[4], numbers[7]});
    }
    numbers += form->numbers;
  }
  return turns;
}

void copy_columns(const Grid<Quat>& from, int first, int count, Grid<Quat>& to, int place) {
  for (int row = 0; row < from.rows(); ++row)
    std::ranges::copy(from.row(row).subspan(first, count), to.row(row).begin() + place);
}

void read_hands(const NamedArrays& arrays, const Grid<Quat>& full, SmplParameters& result,
                std::vector<std::string>& unused) {
  const int frames = result.body.rows();
  result.hands = {frames, 2 * kSmplHandJoints, Quat::Identity()};
  if (full.columns() >= static_cast<int>(kSmplhJoints))
    copy_columns(full, full.columns() - 2 * kSmplHandJoints, 2 * kSmplHandJoints, result.hands, 0);
  if (full.columns() > 24 && full.columns() < static_cast<int>(kSmplhJoints))
    unused.emplace_back("the hands' principal components");
  for (const SmplKey key : {SmplKey::BothHands, SmplKey::LeftHand, SmplKey::RightHand}) {
    const Named* named = find(arrays, key);
    if (named != nullptr && !form_of(key, named->second.shape)) {
      unused.push_back(named->first + " as principal components");
    } else if (named != nullptr) {
      const Grid<Quat> hand = turns_of(named, frames);
      copy_columns(hand, 0, hand.columns(), result.hands, key == SmplKey::RightHand ? kSmplHandJoints : 0);
    }
  }
  if (std::ranges::all_of(result.hands.cells(), [](const Quat& turn) { return turn.vec().isZero(); }))
    result.hands = {};
}

std::vector<Vec3> read_translation(const NamedArrays& arrays, int frames) {
  const Named* named = find(arrays, SmplKey::Translation);
  if (named == nullptr) return {};
  const std::vector<float>& values = named->second.values;
  if (values.size() != 3 * static_cast<std::size_t>(frames))
    fail("its {} has {} numbers, and its pose has {}", quote(named->first), values.size(),
         counted(frames, "frame"));
  const Named* scaling = find(arrays, SmplKey::Scaling);
  std::vector<Vec3> places;
  for (std::size_t at = 0; at < values.size(); at += 3)
    places.emplace_back(Vec3(&values[at]) / (scaling != nullptr ? scaling->second.values.front() : 1));
  return places;
}

/// A tracker that lost the person for a while lists the frames that it has.
std::vector<double> read_frames(const NamedArrays& arrays, int frames) {
  std::vector<double> numbers(frames);
  std::iota(numbers.begin(), numbers.end(), 0);
  const Named* named = find(arrays, SmplKey::Frames);
  if (named == nullptr) return numbers;
  const std::vector<float>& values = named->second.values;
  if (values.size() != numbers.size())
    fail("its {} has {} numbers, and its pose has {}", quote(named->first), values.size(),
         counted(frames, "frame"));
  for (int row = 0; row < frames; ++row) {
    if (!std::isfinite(values[row]) || (row > 0 && values[row] <= values[row - 1]))
      fail("its {} must rise, but its entry {} is {}", quote(named->first), row, values[row]);
  }
  return {values.begin(), values.end()};
}

}  // namespace

SmplKey smpl_key(std::string_view key) {
  static const std::initializer_list<std::pair<SmplKey, std::string_view>> spellings{
      {SmplKey::Frames, "frameids frameid frameidx frameindex"},
      {SmplKey::FullPose, "poses pose fullpose smplposes smplpose poseworld poseaa thetas smplthetas"},
      {SmplKey::Root, "globalorient rootorient rootpose smplxrootpose"},
      {SmplKey::RootAboutOrigin, "rh"},
      {SmplKey::BodyPose, "bodypose posebody smplxbodypose"},
      {SmplKey::BothHands, "posehand handpose"},
      {SmplKey::LeftHand, "lefthandpose lhandpose smplxlhandpose"},
      {SmplKey::RightHand, "righthandpose rhandpose smplxrhandpose"},
      {SmplKey::Translation,
       "trans transl th transworld translation bodytranslation smpltrans roottrans camtrans predcamtfull"},
      {SmplKey::Scaling, "smplscaling"},
      {SmplKey::Shape, "betas shapes shapeparameters smplbetas"},
      {SmplKey::Face,
       "jawpose posejaw poseeye leyepose reyepose headpose expression faceexpression smplxjawpose"}};
  const std::string plain = joined(words_of(key.substr(key.find_last_of("/.") + 1)), "");
  for (const auto& [meaning, words] : spellings) {
    if (std::ranges::count(split(words, ' '), plain) > 0) return meaning;
  }
  return SmplKey::Other;
}

bool is_smpl_pose(SmplKey key, const std::vector<std::size_t>& shape) {
  return (key == SmplKey::FullPose || key == SmplKey::BodyPose) && form_of(key, shape);
}

std::size_t pose_frames(SmplKey key, const NumberArray& array) {
  const std::optional<Form> form = is_smpl_pose(key, array.shape) ? form_of(key, array.shape) : std::nullopt;
  return form ? array.values.size() / (form->joints * form->numbers) : 0;
}

std::vector<NamedArrays> split_people(NamedArrays arrays) {
  const Named* pose =
      find(arrays, find(arrays, SmplKey::FullPose) != nullptr ? SmplKey::FullPose : SmplKey::BodyPose);
  const std::optional<Form> form =
      pose != nullptr ? form_of(smpl_key(pose->first), pose->second.shape) : std::nullopt;
  if (!form || pose->second.shape.size() != form->axes + 2) return {std::move(arrays)};
  // There are fewer people than frames.
  const std::array<std::size_t, 2> sizes{pose->second.shape[0], pose->second.shape[1]};
  const std::size_t axis = sizes[0] <= sizes[1] ? 0 : 1;
  if (sizes[axis] > kMaxBodiesInFrame) fail("has {} people; the limit is {}", sizes[axis], kMaxBodiesInFrame);
  std::vector<NamedArrays> people(sizes[axis]);
  for (const auto& [key, array] : arrays) {
    if (smpl_key(key) == SmplKey::Frames && array.shape.size() == 1) {
      for (NamedArrays& person : people) person[key] = array;
    }
    if (array.shape.size() < 2 || array.shape[0] != sizes[0] || array.shape[1] != sizes[1]) continue;
    const std::size_t width = array.values.size() / (sizes[0] * sizes[1]);
    for (std::size_t block = 0; block < sizes[0] * sizes[1]; ++block) {
      NumberArray& own = people[axis == 0 ? block / sizes[1] : block % sizes[1]][key];
      own.shape = array.shape;
      own.shape.erase(own.shape.begin() + static_cast<std::ptrdiff_t>(axis));
      const auto part = std::span(array.values).subspan(block * width, width);
      own.values.insert(own.values.end(), part.begin(), part.end());
    }
  }
  return people;
}

SmplParameters smpl_parameters(const NamedArrays& arrays, Notes& notes) {
  const Grid<Quat> full = turns_of(find(arrays, SmplKey::FullPose), 0);
  const Grid<Quat> pose = full.empty() ? turns_of(find(arrays, SmplKey::BodyPose), 0) : full;
  if (pose.empty()) fail("holds no SMPL pose, such as `poses`, or `global_orient` and `body_pose`");
  const int frames = pose.rows();
  const bool has_root = !full.empty() || pose.columns() == kSmplBodyJoints;
  SmplParameters result{.body = {frames, kSmplBodyJoints, Quat::Identity()},
                        .translation = read_translation(arrays, frames),
                        .frames = read_frames(arrays, frames)};
  copy_columns(pose, 0, kSmplBodyJoints - (has_root ? 0 : 1), result.body, has_root ? 0 : 1);
  if (!has_root) copy_columns(turns_of(find(arrays, SmplKey::Root), frames), 0, 1, result.body, 0);
  const Grid<Quat> whole = turns_of(find(arrays, SmplKey::RootAboutOrigin), frames);
  result.turns_about_origin = !whole.empty();
  for (int frame = 0; frame < whole.rows(); ++frame)
    result.body(frame, 0) = whole(frame, 0) * result.body(frame, 0);

  std::vector<std::string> unused;
  read_hands(arrays, full, result, unused);
  for (const SmplKey key : {SmplKey::Shape, SmplKey::Face}) {
    if (const Named* named = find(arrays, key)) unused.push_back(named->first);
  }
  note_left_out("parameter", unused, notes);
  return result;
}

}  // namespace posebake
