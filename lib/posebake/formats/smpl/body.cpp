#include "posebake/formats/smpl/body.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/joints/posed.hpp"
#include "posebake/formats/joints/tracker.hpp"
#include "posebake/kinematics/limbs.hpp"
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

/// Leaves out the frames that hold a NaN.
void drop_lost_frames(SmplParameters& parameters) {
  const auto is_number = [](const Quat& turn) { return turn.coeffs().allFinite(); };
  SmplParameters kept{.body = Grid<Quat>(parameters.body.columns()),
                      .hands = Grid<Quat>(parameters.hands.columns()),
                      .turns_about_origin = parameters.turns_about_origin};
  for (int frame = 0; frame < parameters.body.rows(); ++frame) {
    if (!std::ranges::all_of(parameters.body.row(frame), is_number) ||
        !std::ranges::all_of(parameters.hands.row(frame), is_number) ||
        (!parameters.translation.empty() && !(parameters.translation[frame].cwiseAbs().sum() < 1e5F)))
      continue;
    kept.body.append(parameters.body.row(frame));
    kept.hands.append(parameters.hands.row(frame));
    if (!parameters.translation.empty()) kept.translation.push_back(parameters.translation[frame]);
    kept.frames.push_back(parameters.frames[frame]);
  }
  parameters = std::move(kept);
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

Skeleton mean_skeleton(bool has_fingers) {
  Skeleton skeleton = typical_skeleton();
  const float scale = kLeg / skeleton.leg_length();
  for (Vec3& offset : skeleton.offset) offset *= scale;
  for (Vec3& tip : skeleton.tip) tip *= scale;
  skeleton.has_fingers = has_fingers;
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

Motion motion_of(const SmplParameters& parameters, const Skeleton& skeleton, const Space& space) {
  const Quat to_ours = look_rotation(direction_of(space.facing), direction_of(space.up)).conjugate();
  const PerBone<Quat> leans = rest_leans();
  Motion motion(skeleton, kAssumedFps, parameters.body.rows());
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
    motion.hips[frame].setZero();
    if (parameters.translation.empty()) continue;
    motion.hips[frame] = to_ours * parameters.translation[frame] -
                         kHipsUnderPelvis * (pelvis * Vec3::UnitY()) +
                         kPelvisHeight * ((parameters.turns_about_origin ? pelvis : to_ours) * Vec3::UnitY());
  }
  return motion;
}

}  // namespace

Dump smpl_dump(std::vector<SmplPerson> people, std::optional<Axis> up, bool is_amass, Notes& notes) {
  Dump dump;
  for (SmplPerson& person : people) {
    dump.times.insert(dump.times.end(), person.parameters.frames.begin(), person.parameters.frames.end());
    drop_lost_frames(person.parameters);
  }
  std::erase_if(people, [](const SmplPerson& person) { return person.parameters.frames.empty(); });
  if (people.empty()) fail("has no frame whose parameters are all numbers");
  std::ranges::sort(dump.times);
  dump.times.erase(std::unique(dump.times.begin(), dump.times.end()), dump.times.end());
  dump.times_are_frames = true;

  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(people, holds, &SmplPerson::parameters);
  };
  // A translation that never changes says nothing of the path.
  const auto moves = [](const SmplParameters& one) {
    return std::ranges::adjacent_find(one.translation, std::not_equal_to()) != one.translation.end();
  };
  constexpr EnumArray<Axis, Axis, 6> kFacing{
      {Axis::PosZ, Axis::PosZ, Axis::PosZ, Axis::NegZ, Axis::NegY, Axis::PosY}};
  const Axis file_up =
      up ? *up : guess_up(people.front().parameters.body, is_amass ? Axis::PosZ : Axis::PosY, notes);
  const Skeleton skeleton = mean_skeleton(any([](const SmplParameters& one) { return !one.hands.empty(); }));
  const PosedSource& source = dump.posed.emplace(PosedSource{
      built_in_tracker(is_amass ? "animation" : "smpl"), {file_up, kFacing[file_up]}, !any(moves)});
  for (const auto& [id, parameters] : people) {
    std::vector<int> rows;
    rows.reserve(parameters.frames.size());
    for (const double frame : parameters.frames)
      rows.push_back(static_cast<int>(std::ranges::lower_bound(dump.times, frame) - dump.times.begin()));
    dump.bodies.push_back(posed_body(id, motion_of(parameters, skeleton, source.space), std::move(rows)));
  }
  return dump;
}

}  // namespace posebake
