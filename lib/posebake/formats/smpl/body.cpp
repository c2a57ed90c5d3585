#include "posebake/formats/smpl/body.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake {
namespace {

using enum Bone;

constexpr std::array<Bone, kSmplBodyJoints> kBones{
    Hips,         LeftUpperLeg,  RightUpperLeg, Spine,      LeftLowerLeg, RightLowerLeg,
    Chest,        LeftFoot,      RightFoot,     UpperChest, LeftToes,     RightToes,
    Neck,         LeftShoulder,  RightShoulder, Head,       LeftUpperArm, RightUpperArm,
    LeftLowerArm, RightLowerArm, LeftHand,      RightHand};
/// SMPL lists the index, middle, little and ring finger, and then the thumb.
constexpr std::array kFingers{1, 2, 4, 3, 0};

/// Metres, for a body of mean shape: its leg, and its hip joints under the point about which its pelvis
/// turns.
constexpr float kLeg = 0.79F;
constexpr float kHipsUnderPelvis = 0.09F;

/// Metres from the model's origin up to its pelvis.
constexpr float kPelvisHeight = -0.22F;
/// SMPL's limbs do not rest quite straight. These are the directions of the left thigh, shin, upper arm and
/// forearm.
constexpr std::array<std::array<float, 3>, 4> kRestingLimbs{
    {{0.09F, -1, 0}, {-0.03F, -1, -0.1F}, {1, -0.05F, -0.1F}, {1, 0.03F, 0}}};

/// The axis that usually is up gets this start, where one that the spine follows exactly scores 1. A winner
/// by less than the second number is in doubt.
constexpr float kUsualUpScore = 0.3F;
constexpr float kClearScore = 0.25F;

/// Fills in the rows that hold a NaN from those around them, and returns them.
std::vector<Span> bridge_gaps(SmplParameters& parameters) {
  const int frames = parameters.body.rows();
  const auto is_number = [](const Quat& turn) { return turn.coeffs().allFinite(); };
  const std::vector<Span> gaps = spans_where(frames, [&](int frame) {
    return !std::ranges::all_of(parameters.body.row(frame), is_number) ||
           (!parameters.hands.empty() && !std::ranges::all_of(parameters.hands.row(frame), is_number)) ||
           (!parameters.translation.empty() && !(parameters.translation[frame].cwiseAbs().sum() < 1e5F));
  });
  if (total_length(gaps) == frames) fail("has no frame whose parameters are all numbers");
  for (const Span gap : gaps) {
    const int before = gap.begin > 0 ? gap.begin - 1 : gap.end;
    const int after = gap.end < frames ? gap.end : before;
    for (int frame = gap.begin; frame < gap.end; ++frame) {
      const float share = static_cast<float>(frame - gap.begin + 1) / static_cast<float>(gap.length() + 1);
      for (Grid<Quat>* turns : {&parameters.body, &parameters.hands}) {
        for (int joint = 0; joint < turns->columns(); ++joint)
          (*turns)(frame, joint) = slerp((*turns)(before, joint), (*turns)(after, joint), share);
      }
      if (!parameters.translation.empty())
        parameters.translation[frame] =
            mix(parameters.translation[before], parameters.translation[after], share);
    }
  }
  return gaps;
}

/// Most takes stand upright at some time. A camera's axes have Y down.
Axis guess_up(const Grid<Quat>& body, Axis usual, Notes& notes) {
  std::vector<std::pair<float, Axis>> scores;
  for (const Axis axis : {Axis::PosY, Axis::PosZ, Axis::NegY}) {
    const std::vector<float> uprightness = sampled(body.rows(), [&](int frame) {
      return (body(frame, 0) * body(frame, 3) * Vec3::UnitY()).dot(direction_of(axis));
    });
    scores.emplace_back(
        (percentile(uprightness, 0.95F) + median(uprightness)) / 2 + (axis == usual ? kUsualUpScore : 0),
        axis);
  }
  std::ranges::sort(scores, std::greater());
  const Axis up = scores[0].second;
  notes.push_back(
      scores[0].first - scores[1].first < kClearScore
          ? warning("read", "unsure_up",
                    fmt::format("{} is taken as up, though {} fits nearly as well; if wrong, use --input-up",
                                name_of(up), name_of(scores[1].second)))
          : Note{"read", "guessed_space", fmt::format("guessed {} up", name_of(up))});
  return up;
}

Skeleton skeleton_for(const SmplParameters& parameters) {
  Skeleton skeleton = typical_skeleton();
  const float scale = kLeg / skeleton.leg_length();
  for (Vec3& offset : skeleton.offset) offset *= scale;
  for (Vec3& tip : skeleton.tip) tip *= scale;
  skeleton.has_fingers = !parameters.hands.empty();
  return skeleton;
}

/// Turns each bone from the T-pose into the model's rest pose.
PerBone<Quat> rest_leans() {
  auto leans = PerBone<Quat>::filled(Quat::Identity());
  constexpr std::array kLeaning{LeftUpperLeg, LeftLowerLeg, LeftUpperArm, LeftLowerArm};
  for (std::size_t index = 0; index < kLeaning.size(); ++index) {
    const Bone bone = kLeaning[index];
    leans[bone] =
        shortest_turn(Limb{Side::Left, index < 2}.along(), Vec3(kRestingLimbs[index].data()).normalized());
    leans[mirrored(bone)] = mirrored(leans[bone]);
  }
  return leans;
}

}  // namespace

MotionFile smpl_motion(SmplParameters parameters, double fps, std::optional<Axis> up, Axis usual_up,
                       Notes& notes) {
  if (const std::vector<Span> gaps = bridge_gaps(parameters); !gaps.empty())
    notes.push_back(bridged_frames(gaps));
  Space space{.up = up ? *up : guess_up(parameters.body, usual_up, notes)};
  constexpr EnumArray<Axis, Axis, 6> kFacing{
      {Axis::PosZ, Axis::PosZ, Axis::PosZ, Axis::NegZ, Axis::NegY, Axis::PosY}};
  space.facing = kFacing[space.up];
  const Quat to_ours = look_rotation(direction_of(space.facing), direction_of(space.up)).conjugate();
  const PerBone<Quat> leans = rest_leans();

  Motion motion(skeleton_for(parameters), fps, parameters.body.rows());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (int joint = 1; joint < kSmplBodyJoints; ++joint) {
      const Bone bone = kBones[joint];
      motion.rotation(frame, bone) =
          leans[parent_of(bone)].conjugate() * parameters.body(frame, joint) * leans[bone];
    }
    for (int joint = 0; joint < parameters.hands.columns(); ++joint) {
      const Side side = joint < kSmplHandJoints ? Side::Left : Side::Right;
      motion.rotation(frame, finger_bone(side, kFingers[joint % kSmplHandJoints / kFingerJoints],
                                         joint % kFingerJoints)) = parameters.hands(frame, joint);
    }
    const Quat& pelvis = motion.rotation(frame, Hips) = to_ours * parameters.body(frame, 0);
    Vec3& hips = motion.hips[frame] = Vec3::Zero();
    if (parameters.translation.empty()) {
      // With nothing to tell its height, the body rests on its lowest joint.
      const WorldPose pose = body_pose(motion, frame);
      for (const Bone bone : std::span(kAllBones).first(kBodyBoneCount))
        hips.y() = std::max(hips.y(), -pose.position[bone].y());
    } else {
      hips = to_ours * parameters.translation[frame] - kHipsUnderPelvis * (pelvis * Vec3::UnitY()) +
             kPelvisHeight * ((parameters.turns_about_origin ? pelvis : to_ours) * Vec3::UnitY());
    }
  }
  if (parameters.translation.empty())
    notes.push_back(
        warning("read", "no_travel", "the parameters have no translation, so the figure stays on the spot"));
  std::vector<Bone> lacking(kAllBones.begin() + motion.skeleton.bone_count(), kAllBones.end());
  return {std::move(motion), space, std::move(lacking), true};
}

}  // namespace posebake
