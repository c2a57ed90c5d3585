#include "posebake/formats/smpl/parameters.hpp"

#include "posebake/core/text.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr std::size_t kSmplhJoints = 52;
constexpr std::size_t kMatrixNumbers = 9;

struct PoseForm {
  std::size_t joints = 0;
  std::size_t width = 0;  ///< 3 for an axis times an angle, or 9 for a matrix.
};

/// EasyMocap's 23 have no pelvis, and its 26 and 29 end in the hands' principal components.
PoseForm pose_form(TreeKey key, double numbers) {
  constexpr std::array<std::size_t, 8> kCounts{21, 22, 23, 24, 26, 29, kSmplhJoints, kSmplxJoints};
  for (const std::size_t joints : std::span(kCounts).first(key == TreeKey::BodyPose ? 3 : kCounts.size())) {
    for (const std::size_t width : {std::size_t{3}, kMatrixNumbers}) {
      if (numbers == static_cast<double>(joints * width)) return {joints, width};
    }
  }
  return {};
}

/// How many of the last axes make one pose; 0 if none do.
std::size_t pose_axes(TreeKey key, const ArrayShape& shape) {
  double size = 1;
  for (std::size_t axes = 1; axes <= std::min<std::size_t>(shape.size(), 3); ++axes) {
    size *= static_cast<double>(shape[shape.size() - axes]);
    if (pose_form(key, size).joints > 0 && (axes == 1 || shape.back() == 3 || shape.back() == kMatrixNumbers))
      return axes;
  }
  return 0;
}

double count_of(const ArrayShape& shape) {
  double count = 1;
  for (const std::size_t size : shape) count *= static_cast<double>(size);
  return count;
}

/// Whether a pose's numbers, taken as the places of SMPL's joints, give thighs and shins of about one length.
bool has_even_legs(Value pose, std::size_t lead) {
  for (; lead > 0; --lead) pose = pose[pose.size() / 2];
  const auto place = [&](std::size_t joint) {
    return Vec3(float_of(pose[3 * joint]), float_of(pose[3 * joint + 1]), float_of(pose[3 * joint + 2]));
  };
  constexpr float kMostRatio = 1.3F;
  const std::array lengths{(place(4) - place(1)).norm(), (place(5) - place(2)).norm(),
                           (place(7) - place(4)).norm(), (place(8) - place(5)).norm()};
  return std::ranges::max(lengths) < kMostRatio * std::ranges::min(lengths);
}

}  // namespace

bool is_smpl_pose(TreeKey key, const ArrayShape& shape) { return pose_axes(key, shape) > 0; }

std::size_t smpl_lead(TreeKey key, const ArrayShape& shape) { return shape.size() - pose_axes(key, shape); }

bool are_smpl_parameters(const Fields& fields) {
  using enum TreeKey;
  if (fields.pose_key() == Other) return false;
  const auto has = [&](TreeKey key) { return fields.has(key); };
  if (std::ranges::any_of(std::array{Root, RootAboutOrigin, BodyPose, Translation, Shape, Scaling, JawPose},
                          has))
    return true;
  const Field& pose = fields[FullPose];
  const ArrayShape shape = pose.value.shape();
  const std::size_t axes = pose_axes(FullPose, shape);
  return key_mentions(pose.name, {"smpl", "theta", "full", "aa"}) || axes == 3 ||
         shape.back() == kMatrixNumbers || (axes == 1 && !has_even_legs(pose.value, shape.size() - 1));
}

void SmplReader::read_facts(const Fields& fields) {
  using enum TreeKey;
  is_amass |= fields[Fps].name.starts_with("mocap_frame");
  if (fields.has(Scaling)) scaling_ = to_float(fields.number(Scaling));
  if (fields.has(FlatHandMean)) has_flat_hand_mean = fields.number(FlatHandMean) != 0;
}

/// False if the field has no numbers here, or more than `most`.
bool SmplReader::load(const Field& field, std::size_t most) {
  numbers_.clear();
  const ArrayShape shape = field.value.shape();
  if (field.value.size() == 0 || count_of(shape) > static_cast<double>(most)) return false;
  if (!append_numbers(field.value, shape, numbers_))
    fail("the rows of {} differ in length", quote(field.name));
  return true;
}

Quat SmplReader::turn(std::size_t joint, std::size_t width) const {
  const float* at = &numbers_[joint * width];
  if (!(Eigen::Map<const Eigen::ArrayXf>(at, static_cast<int>(width)).abs().sum() < 1000))
    return {kNoNumber, 0, 0, 0};
  return width == 3 ? from_rotation_vector(Vec3(at))
                    : look_rotation({at[2], at[5], at[8]}, {at[1], at[4], at[7]});
}

void SmplReader::read_part(const Field& field, int first, std::size_t joints) {
  if (field.value.size() == 0) return;
  const bool is_loaded = load(field, joints * kMatrixNumbers);
  if (is_loaded && (numbers_.size() == 3 * joints || numbers_.size() == kMatrixNumbers * joints)) {
    for (std::size_t joint = 0; joint < joints; ++joint)
      sighting.orientation[first + joint] = turn(joint, numbers_.size() / joints);
  } else if (first >= kSmplBodyJoints && (is_loaded || first < kSmplFirstFinger)) {
    unused.insert(std::string(field.name) + (first < kSmplFirstFinger ? "" : " as principal components"));
  } else {
    fail("its {} has {} numbers, and its pose has {}", quote(field.name), count_of(field.value.shape()),
         counted(static_cast<long>(frames), "frame"));
  }
}

void SmplReader::read_pose(const Field& field, TreeKey key) {
  const PoseForm form =
      pose_form(key, load(field, kSmplxJoints * kMatrixNumbers) ? static_cast<double>(numbers_.size()) : 0);
  if (form.joints == 0) fail("the rows of {} differ in length", quote(field.name));
  const std::size_t first = form.joints == 21 || form.joints == 23 ? 1 : 0;
  const bool has_fingers = form.joints >= kSmplhJoints;
  const std::size_t own = form.joints == kSmplxJoints ? kSmplFirstFinger : kSmplBodyJoints;
  for (std::size_t joint = first; joint < own; ++joint)
    sighting.orientation[joint] = turn(joint - first, form.width);
  for (std::size_t joint = own; has_fingers && joint < form.joints; ++joint)
    sighting.orientation[kSmplFirstFinger + joint - own] = turn(joint, form.width);
  if (form.joints > 24 && !has_fingers) unused.emplace("the hands' principal components");
  has_root_ = first == 0;
  has_hands_in_pose |= has_fingers;
}

bool SmplReader::read(const Fields& fields, TreeKey key) {
  using enum TreeKey;
  has_pose = true;
  if (fields[key].value.size() == 0) return false;
  sighting.position.assign(kSmplCameraColumn + 1, Vec3::Zero());
  sighting.orientation.assign(kSmplCameraColumn + 1, Quat::Identity());
  read_part(fields[RootAboutOrigin], 0, 1);
  turns_about_origin |= fields.has(RootAboutOrigin);
  const Quat whole = std::exchange(sighting.orientation[0], Quat::Identity());
  read_pose(fields[key], key);
  if (!has_root_) read_part(fields[Root], 0, 1);
  sighting.orientation[0] = whole * sighting.orientation[0];
  read_part(fields[HandPoses], kSmplFirstFinger, 2 * std::size_t{kSmplHandJoints});
  read_part(fields[LeftHandPose], kSmplFirstFinger, kSmplHandJoints);
  read_part(fields[RightHandPose], kSmplFirstFinger + kSmplHandJoints, kSmplHandJoints);
  has_separate_hands |= fields.has(LeftHandPose) && numbers_.size() == 3 * std::size_t{kSmplHandJoints};
  read_part(fields[JawPose], kSmplJaw, 1);
  read_part(fields[EyePoses], kSmplJaw + 1, 2);
  read_part(fields[LeftEyePose], kSmplJaw + 1, 1);
  read_part(fields[RightEyePose], kSmplJaw + 2, 1);
  for (const TreeKey other : {Shape, Expression, FaceScores, FaceMesh}) {
    if (fields.has(other)) unused.emplace(fields[other].name);
  }
  if (load(fields[CameraPose], kSmplxJoints * kMatrixNumbers) && numbers_.size() >= 3) {
    const bool is_matrix = numbers_.size() == kMatrixNumbers ||
                           pose_form(FullPose, static_cast<double>(numbers_.size())).width == kMatrixNumbers;
    const Quat seen = turn(0, is_matrix ? kMatrixNumbers : 3);
    if (seen.coeffs().allFinite()) sighting.orientation[kSmplCameraColumn] = seen;
    has_camera = true;
  }
  // 4DHumans calls the body's place in the camera's axes its camera.
  const Field& place =
      fields[fields.has(Translation) || fields[Camera].name != "camera" ? Translation : Camera];
  if (load(place, 3) && numbers_.size() == 3) {
    sighting.position[0] = Vec3(numbers_.data()) / scaling_;
  } else if (place.value.size() > 0 && fields.has(Translation)) {
    fail("its {} has {} numbers, and its pose has {}", quote(place.name), count_of(place.value.shape()),
         counted(static_cast<long>(frames), "frame"));
  } else if (fields.has(Translation) && !std::isfinite(place.value.number())) {
    return false;
  }
  constexpr float kFurthestPlace = 1e5F;
  return sighting.position[0].cwiseAbs().sum() < kFurthestPlace &&
         std::ranges::all_of(sighting.orientation, [](const Quat& one) { return one.coeffs().allFinite(); });
}

}  // namespace posebake
