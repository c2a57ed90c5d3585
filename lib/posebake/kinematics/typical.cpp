#include "posebake/kinematics/typical.hpp"

#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

void add_fingers(Side side, Skeleton& skeleton) {
  const Vec3 out(outwards(side), 0, 0);
  for (int finger = 0; finger < kFingerCount; ++finger) {
    const bool thumb = finger == 0;
    const Vec3 along = thumb ? Vec3((out + Vec3::UnitZ()).normalized()) : out;
    const float length = finger == kFingerCount - 1 ? 0.026F : 0.033F;
    const Vec3 knuckle = 0.08F * out + Vec3(0, 0, 0.045F - 0.018F * static_cast<float>(finger));
    skeleton.offset[finger_bone(side, finger, 0)] = thumb ? Vec3(0.025F * along) : knuckle;
    skeleton.offset[finger_bone(side, finger, 1)] = 1.15F * length * along;
    skeleton.offset[finger_bone(side, finger, 2)] = 0.8F * length * along;
    skeleton.tip[finger_bone(side, finger, 2)] = 0.65F * length * along;
  }
}

}  // namespace

Skeleton typical_skeleton() {
  using enum Bone;
  Skeleton skeleton;
  auto& offset = skeleton.offset;
  offset[Hips] = {0, kTypicalLeg + kAnkleHeight, 0};
  offset[Spine] = {0, 0.085F, 0};
  offset[Chest] = {0, 0.155F, 0};
  offset[UpperChest] = {0, 0.115F, 0};
  offset[Neck] = {0, 0.135F, 0};
  offset[Head] = {0, 0.10F, 0};
  skeleton.tip[Head] = {0, 0.16F, 0};
  for (const Side side : kSides) {
    const float out = outwards(side);
    offset[on(side, LeftShoulder)] = {0.025F * out, 0.095F, 0};
    offset[on(side, LeftUpperArm)] = {0.145F * out, 0, 0};
    offset[on(side, LeftLowerArm)] = {0.28F * out, 0, 0};
    offset[on(side, LeftHand)] = {0.25F * out, 0, 0};
    skeleton.tip[on(side, LeftHand)] = {0.16F * out, 0, 0};
    offset[on(side, LeftUpperLeg)] = {0.1F * out, 0, 0};
    offset[on(side, LeftLowerLeg)] = {0, -0.42F, 0};
    offset[on(side, LeftFoot)] = {0, 0.42F - kTypicalLeg, 0};
    // The toes' joint lies on the sole, so that nothing of a foot is lower than its joints.
    offset[on(side, LeftToes)] = {0, -kAnkleHeight, 0.13F};
    skeleton.tip[on(side, LeftToes)] = {0, 0, 0.055F};
    add_fingers(side, skeleton);
  }
  return skeleton;
}

void give_typical_fingers(Skeleton& skeleton) {
  const Skeleton typical = typical_skeleton();
  const float scale = skeleton.leg_length() / typical.leg_length();
  for (const Bone bone : std::span(kAllBones).subspan(kBodyBoneCount)) {
    skeleton.offset[bone] = scale * typical.offset[bone];
    skeleton.tip[bone] = scale * typical.tip[bone];
  }
}

}  // namespace posebake
