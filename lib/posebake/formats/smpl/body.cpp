#include "posebake/formats/smpl/body.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/joints/posed.hpp"
#include "posebake/formats/joints/tracker.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/smpl/face.hpp"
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

/// The mean left hand, from which many trackers count, as rotation vectors in degrees. It is a loose fist,
/// and these figures are rough.
constexpr std::array<std::array<float, 3>, kSmplHandJoints> kMeanHand{{{5, 0, -25},
                                                                       {5, -5, -45},
                                                                       {-5, -5, -10},
                                                                       {-5, 5, -30},
                                                                       {-10, 5, -40},
                                                                       {0, -5, -20},
                                                                       {-25, -10, -35},
                                                                       {-10, -5, -30},
                                                                       {-20, -5, -5},
                                                                       {-10, -5, -35},
                                                                       {-15, -5, -35},
                                                                       {-10, -10, -20},
                                                                       {50, 15, -5},
                                                                       {-30, 0, 5},
                                                                       {30, 5, -15}}};
/// Fingers that count from a flat hand hardly ever bend back this far in all, and seldom rest this straight.
constexpr float kBentBack = radians(-20);
constexpr float kUsualCurl = radians(20);

/// HMR's successors place a body by a lens of 5,000 pixels for a picture of 256, which puts it tens of metres
/// away. A usual lens is this share of that one.
constexpr float kFictionalDistance = 20;
constexpr float kUsualLensShare = 0.8F * 256 / 5000;

bool is_unturned(const Quat& turn) { return turn.vec().isZero(); }
std::span<const Quat> fingers_of(const Body& body, int row) {
  return body.quaternions.row(row).subspan(kSmplFirstFinger, 2 * std::size_t{kSmplHandJoints});
}

/// A tracker may fill a frame in which it lost the person with zeros.
void drop_zero_frames(Body& body) {
  Body kept{{Grid<Vec3>(body.position.columns())}, body.id, {}, Grid<Quat>(body.quaternions.columns())};
  for (int row = 0; row < size_of(body.frames); ++row) {
    if (body.position(row, 0).isZero() && std::ranges::all_of(body.quaternions.row(row), is_unturned))
      continue;
    kept.frames.push_back(body.frames[row]);
    kept.position.append(body.position.row(row));
    kept.quaternions.append(body.quaternions.row(row));
  }
  if (!kept.frames.empty()) body = std::move(kept);
}

bool has_fingers(const Body& body) {
  for (int row = 0; row < size_of(body.frames); ++row) {
    if (!std::ranges::all_of(fingers_of(body, row), is_unturned)) return true;
  }
  return false;
}

/// Few files say whether their fingers count from the mean hand, but their bends show it.
bool counts_from_mean_hand(const Body& body, const SmplReader& reader) {
  if (reader.has_flat_hand_mean) return !*reader.has_flat_hand_mean;
  constexpr int kBentJoints = 4 * kFingerJoints;
  std::vector<float> curls;
  for (int row = 0; row < size_of(body.frames); row += sampling_step(size_of(body.frames))) {
    for (const int hand : {0, 1}) {
      float sum = 0;
      for (const Quat& turn : fingers_of(body, row).subspan(hand * std::size_t{kSmplHandJoints}, kBentJoints))
        sum += rotation_vector(turn).z();
      if (sum != 0) curls.push_back(sum / (hand == 0 ? -4.0F : 4.0F));
    }
  }
  if (curls.empty() || reader.is_amass) return false;
  return reader.has_separate_hands ? percentile(curls, 0.1F) < kBentBack || median(curls) < kUsualCurl
                                   : median(curls) < kBentBack;
}

void add_mean_hand(Body& body) {
  for (int row = 0; row < size_of(body.frames); ++row) {
    for (int joint = 0; joint < 2 * kSmplHandJoints; ++joint) {
      const float side = joint < kSmplHandJoints ? 1 : -1;
      Quat& turn = body.quaternions(row, kSmplFirstFinger + joint);
      turn = from_rotation_vector(
          rotation_vector(turn) +
          radians(1) * Vec3(kMeanHand[joint % kSmplHandJoints].data()).cwiseProduct(Vec3(1, side, side)));
    }
  }
}

/// A world that a tracker made up has any heading. This turns it so that the camera, at the start, looks
/// along -Z. Nothing turns unless that camera is about upright.
Quat turn_to_camera(const Body& body, const Quat& to_ours) {
  constexpr int kFirstRows = 30;
  constexpr float kLeastLevel = 0.3F;
  Vec3 sight = Vec3::Zero();
  float level = 0;
  const int rows = std::min(kFirstRows, size_of(body.frames));
  for (int row = 0; row < rows; ++row) {
    const Quat camera =
        to_ours * body.quaternions(row, 0) * body.quaternions(row, kSmplCameraColumn).conjugate();
    sight += camera * Vec3::UnitZ();
    level -= (camera * Vec3::UnitY()).y() / static_cast<float>(rows);
  }
  return level > kLeastLevel ? turn_about(Vec3::UnitY(), -arctangent(-sight.x(), -sight.z()))
                             : Quat::Identity();
}

/// For bodies in the camera's axes.
void shorten_lens(std::vector<Body>& bodies, Notes& notes) {
  const Grid<Vec3>& places = bodies.front().position;
  if (median(sampled(places.rows(), [&](int row) { return places(row, 0).z(); })) < kFictionalDistance)
    return;
  for (Body& body : bodies) {
    for (int row = 0; row < body.position.rows(); ++row) body.position(row, 0).z() *= kUsualLensShare;
  }
  notes.push_back(
      {"read", "guessed_space",
       "distances from the camera taken as those of a usual lens, not of the tracker's long one"});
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

Skeleton mean_skeleton(bool with_fingers) {
  Skeleton skeleton = typical_skeleton();
  const float scale = kLeg / skeleton.leg_length();
  for (Vec3& offset : skeleton.offset) offset *= scale;
  for (Vec3& tip : skeleton.tip) tip *= scale;
  skeleton.has_fingers = with_fingers;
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

Motion motion_of(const Body& body, const Skeleton& skeleton, const Quat& to_ours, bool turns_about_origin) {
  const PerBone<Quat> leans = rest_leans();
  const bool has_places = std::ranges::any_of(body.position.cells(), is_present);
  Motion motion(skeleton, kAssumedFps, body.quaternions.rows());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (int joint = 1; joint < kSmplBodyJoints; ++joint) {
      const Bone bone = kBones[joint];
      motion.rotation(frame, bone) =
          leans[parent_of(bone)].conjugate() * body.quaternions(frame, joint) * leans[bone];
    }
    for (int joint = 0; skeleton.has_fingers && joint < 2 * kSmplHandJoints; ++joint) {
      const Side side = joint < kSmplHandJoints ? Side::Left : Side::Right;
      motion.rotation(frame, finger_bone(side, kFingers[joint % kSmplHandJoints / kFingerJoints],
                                         joint % kFingerJoints)) = fingers_of(body, frame)[joint];
    }
    const Quat& pelvis = motion.rotation(frame, Hips) = to_ours * body.quaternions(frame, 0);
    motion.hips[frame].setZero();
    if (!has_places) continue;
    motion.hips[frame] = to_ours * body.position(frame, 0) - kHipsUnderPelvis * (pelvis * Vec3::UnitY()) +
                         kPelvisHeight * ((turns_about_origin ? pelvis : to_ours) * Vec3::UnitY());
  }
  return motion;
}

}  // namespace

Dump smpl_dump(Dump dump, const SmplReader& reader, const ReadOptions& options, Notes& notes) {
  std::vector<Body>& people = dump.bodies;
  if (people.empty()) fail("has no frame whose parameters are all numbers");
  if (!options.clip.empty()) {
    std::vector<std::string> clips;
    clips.reserve(people.size());
    for (const Body& body : people) clips.push_back("person " + body.id);
    people = {people[choose_clip(clips, options.clip, notes)]};
  }
  note_left_out("parameter", {reader.unused.begin(), reader.unused.end()}, notes);
  bool moves = false;  // A translation that never changes says nothing of the path.
  for (Body& body : people) {
    drop_zero_frames(body);
    if (auto face = smpl_face(body); !face.empty()) dump.faces[body.id] = std::move(face);
    for (int row = 1; row < body.position.rows(); ++row)
      moves |= body.position(row, 0) != body.position(0, 0);
  }
  const Body& longest =
      *std::ranges::max_element(people, {}, [](const Body& body) { return body.frames.size(); });
  const Skeleton skeleton = mean_skeleton(std::ranges::any_of(people, has_fingers));
  if (skeleton.has_fingers && counts_from_mean_hand(longest, reader)) {
    std::ranges::for_each(people, add_mean_hand);
    notes.push_back({"read", "fingers", "fingers taken to count from SMPL-X's mean hand"});
  }
  constexpr EnumArray<Axis, Axis, 6> kFacing{
      {Axis::PosZ, Axis::PosZ, Axis::PosZ, Axis::NegZ, Axis::NegY, Axis::PosY}};
  const std::optional<Axis> given_up = axis_named(options.up);
  const Axis up =
      given_up ? *given_up : guess_up(longest.quaternions, reader.is_amass ? Axis::PosZ : Axis::PosY, notes);
  if (up == Axis::NegY) shorten_lens(people, notes);
  Quat to_ours = look_rotation(direction_of(kFacing[up]), direction_of(up)).conjugate();
  if (reader.has_camera) to_ours = turn_to_camera(longest, to_ours) * to_ours;
  const bool is_optical = reader.is_amass && reader.has_hands_in_pose;
  dump.posed = PosedSource{built_in_tracker(is_optical ? "animation" : "smpl"), {up, kFacing[up]}, !moves};
  for (Body& body : people)
    body = posed_body(body.id, motion_of(body, skeleton, to_ours, reader.turns_about_origin), body.frames);
  return dump;
}

}  // namespace posebake
