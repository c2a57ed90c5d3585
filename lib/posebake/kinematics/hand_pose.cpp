#include "posebake/kinematics/hand_pose.hpp"

#include <numeric>

#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// In degrees. A finger spreads at its first joint, towards the thumb, and bends towards the palm at each.
struct FingerAngles {
  float spread;
  std::array<float, kFingerJoints> bend;
};

/// Index to little finger. At rest each curls a little more than the one before.
constexpr std::array<FingerAngles, 4> kRelaxed{
    {{4, {10, 20, 10}}, {0, {16, 26, 13}}, {-3, {20, 31, 15}}, {-7, {23, 33, 17}}}};
constexpr FingerAngles kFist{0, {80, 95, 55}};

/// Where each bone of the left thumb points: along the fingers, out of the back of the hand, and forwards.
using ThumbDirections = std::array<std::array<float, 3>, kFingerJoints>;
constexpr ThumbDirections kRelaxedThumb{{{0.72F, -0.35F, 0.6F}, {0.83F, -0.38F, 0.4F}, {0.9F, -0.38F, 0.2F}}};
constexpr ThumbDirections kFistThumb{{{0.68F, -0.55F, 0.48F}, {0.7F, -0.7F, 0}, {0.4F, -0.55F, -0.73F}}};

Quat left_thumb_turn(int joint, float closed) {
  const Vec3 rest = Vec3(1, 0, 1).normalized();
  Quat above = Quat::Identity();
  Quat world = Quat::Identity();
  for (int at = 0; at <= joint; ++at) {
    above = world;
    world = aimed(above, rest, mix(Vec3(kRelaxedThumb[at].data()), Vec3(kFistThumb[at].data()), closed));
  }
  return above.conjugate() * world;
}

}  // namespace

Quat finger_turn(Bone bone, float closed, float most_bend) {
  if (side_of(bone) == Side::Right) return mirrored(finger_turn(mirrored(bone), closed, most_bend));
  const int finger = (index_of(bone) - kBodyBoneCount) / kFingerJoints;
  const int joint = (index_of(bone) - kBodyBoneCount) % kFingerJoints;
  if (finger == 0) return limited(left_thumb_turn(joint, closed), Vec3(1, 0, 1).normalized(), most_bend, kPi);
  const FingerAngles& relaxed = kRelaxed[finger - 1];
  const float spread = joint == 0 ? radians(mix(relaxed.spread, kFist.spread, closed)) : 0;
  const float bend = std::min(most_bend, radians(mix(relaxed.bend[joint], kFist.bend[joint], closed)));
  return turn_about(-Vec3::UnitY(), spread) * turn_about(-Vec3::UnitZ(), bend);
}

std::vector<Quat> held_fingers(std::string_view pose) {
  std::vector<Quat> turns;
  for (const Bone bone : std::span(kAllBones).subspan(kBodyBoneCount)) {
    if (pose == "flat") turns.push_back(Quat::Identity());
    if (pose == "relaxed" || pose == "fist") turns.push_back(finger_turn(bone, pose == "fist" ? 1 : 0));
  }
  return turns;
}

void key_held_fingers(Motion& motion) {
  if (motion.held_fingers.empty()) return;
  Channels<Quat> all(motion.frames(), kBoneCount, Quat::Identity());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (const Bone bone : kAllBones) all(frame, bone) = motion.local(frame, bone);
  }
  motion.rotation = std::move(all);
  motion.skeleton.has_fingers = true;
  motion.held_fingers.clear();
}

void drop_fingers(Motion& motion) {
  std::vector<int> body(kBodyBoneCount);
  std::iota(body.begin(), body.end(), 0);
  motion.rotation = motion.rotation.picked(body, Quat::Identity());
  motion.skeleton.has_fingers = false;
}

}  // namespace posebake
