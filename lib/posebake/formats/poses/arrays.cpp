#include "posebake/formats/poses/arrays.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {
namespace {

constexpr float kFarthestPoseMetres = 1e5F;
constexpr float kShortestLimbBoneMetres = 1e-4F;
/// A table that was saved with three decimals stays within this.
constexpr float kRoundedPoseMetres = 0.01F;

/// Puts `turns` at `first` and then at every `stride` numbers.
void put_turns(const std::vector<Quat>& turns, std::vector<float>& out, std::size_t first,
               std::size_t stride) {
  Eigen::Vector4f before = Eigen::Vector4f::UnitW();
  for (const Quat& turn : turns) {
    before = turn.coeffs() * (before.dot(turn.coeffs()) < 0 ? -1.0F : 1.0F);
    std::ranges::copy(before, &out[first]);
    first += stride;
  }
}

bool is_pose_place(const Vec3& place) { return (place.array().abs() <= kFarthestPoseMetres).all(); }

Quat checked_pose_turn(const float* xyzw, int frame, const std::string& name) {
  const Quat turn(xyzw);
  const float size = turn.norm();
  const bool is_usable = size > 0.5F && size < 2;
  if (!is_usable) fail("frame {}: the rotation of {} is not a quaternion of length 1", frame, name);
  return std::abs(size - 1) < 1e-5F ? turn : turn.normalized();
}

void check_pose_header(const MotionHeader& header) {
  if (!is_rate(header.fps)) fail("its fps must be from {} to {}, not {}", kMinFps, kMaxFps, header.fps);
  const Skeleton& skeleton = header.skeleton;
  for (const Bone bone : skeleton.bones()) {
    if (!is_pose_place(skeleton.offset[bone]) || !is_pose_place(skeleton.tip[bone]))
      fail("the size of {} is not a number, or is over 100 km", name_of(bone));
    const Bone left = on(Side::Left, bone);
    const bool ends_limb_bone = left == Bone::LeftLowerLeg || left == Bone::LeftFoot ||
                                left == Bone::LeftLowerArm || left == Bone::LeftHand;
    if (ends_limb_bone && skeleton.offset[bone].norm() < kShortestLimbBoneMetres)
      fail("{} has no length", name_of(parent_of(bone)));
  }
}

void note_unused_positions(const Motion& motion, const PoseArrays& arrays, Notes& notes) {
  const std::vector<Span> frames = spans_where(motion.frames(), [&](int frame) {
    const WorldPose pose = world_pose(motion, frame);
    const float* given = &arrays.positions[3 * arrays.bones.size() * frame];
    return !std::ranges::all_of(arrays.bones, [&](Bone bone) {
      return (pose.position[bone] - Vec3(std::exchange(given, given + 3))).norm() <= kRoundedPoseMetres;
    });
  });
  if (frames.empty()) return;
  const int count = total_length(frames);
  notes.push_back(warning("read", "unused_positions",
                          fmt::format("in {} the positions do not follow from the rotations, and only those "
                                      "of Hips are used",
                                      counted(count, "frame")),
                          count));
  notes.back().frames = frames;
}

void add_pose_face(Motion& motion, const PoseArrays& arrays) {
  const int count = size_of(motion.expression_names);
  motion.expression = Channels<float>(motion.frames(), count, 0);
  auto weight = arrays.expressions.begin();
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (int channel = 0; channel < count; ++channel, ++weight) {
      if (!std::isfinite(*weight) || std::abs(*weight) > kMaxCoordinate)
        fail("frame {}: the weight of {} is not a number", frame, quote(motion.expression_names[channel]));
      motion.expression(frame, channel) = *weight;
    }
    if (!arrays.gaze.empty())
      motion.gaze.push_back(checked_pose_turn(&arrays.gaze[std::size_t{4} * frame], frame, "the gaze"));
  }
}

}  // namespace

std::vector<float> flat_positions(const Motion& motion) {
  std::vector<float> numbers;
  numbers.reserve(3 * motion.hips.size() * motion.skeleton.bones().size());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose pose = world_pose(motion, frame);
    for (const Bone bone : motion.skeleton.bones())
      numbers.insert(numbers.end(), pose.position[bone].begin(), pose.position[bone].end());
  }
  return numbers;
}

std::vector<float> flat_rotations(const Motion& motion) {
  const std::size_t stride = 4 * motion.skeleton.bones().size();
  std::vector<float> numbers(stride * motion.hips.size());
  for (const Bone bone : motion.skeleton.bones())
    put_turns(motion.rotation[bone], numbers, std::size_t{4} * index_of(bone), stride);
  return numbers;
}

std::vector<float> flat_expressions(const Motion& motion) {
  std::vector<float> numbers;
  numbers.reserve(motion.hips.size() * motion.expression_names.size());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (const std::vector<float>& channel : motion.expression) numbers.push_back(channel[frame]);
  }
  return numbers;
}

std::vector<float> flat_gaze(const Motion& motion) {
  std::vector<float> numbers(4 * motion.gaze.size());
  put_turns(motion.gaze, numbers, 0, 4);
  return numbers;
}

std::vector<Bone> bones_of_poses(const std::vector<std::string>& names) {
  std::vector<Bone> bones;
  for (const std::string& name : names) {
    const std::optional<Bone> bone = bone_named(name);
    if (!bone) fail("{} is not a Humanoid bone", quote(name));
    if (std::ranges::count(bones, *bone) > 0) fail("has the bone {} twice", name);
    bones.push_back(*bone);
  }
  const Skeleton skeleton{.has_fingers = std::ranges::any_of(bones, is_finger)};
  for (const Bone bone : skeleton.bones()) {
    if (std::ranges::count(bones, bone) == 0) fail("lacks the bone {}", name_of(bone));
  }
  return bones;
}

MotionFile motion_of_poses(const MotionHeader& header, const PoseArrays& arrays, Notes& notes) {
  const int frames = static_cast<int>(arrays.positions.size() / (3 * arrays.bones.size()));
  if (frames == 0) fail("has no frames");
  MotionFile file{Motion(header.skeleton, header.fps, frames)};
  Motion& motion = file.motion;
  motion.expression_names = header.expression_names;
  std::vector<std::string> names(arrays.bones.size());
  std::ranges::transform(arrays.bones, names.begin(), [](Bone bone) { return name_of(bone); });
  std::size_t at = 0;
  for (int frame = 0; frame < frames; ++frame) {
    for (std::size_t column = 0; column < names.size(); ++column, ++at) {
      const Vec3 place(&arrays.positions[3 * at]);
      if (!is_pose_place(place))
        fail("frame {}: the position of {} is not a number, or is over 100 km away", frame, names[column]);
      const Bone bone = arrays.bones[column];
      if (bone == Bone::Hips) motion.hips[frame] = place;
      motion.rotation(frame, bone) = checked_pose_turn(&arrays.rotations[4 * at], frame, names[column]);
    }
  }
  check_pose_header(header);
  add_pose_face(motion, arrays);
  note_unused_positions(motion, arrays, notes);
  file.lacking.assign(kAllBones.begin() + header.skeleton.bone_count(), kAllBones.end());
  return file;
}

}  // namespace posebake
