// The four limbs: which points and bones make each, and how its hinge lies.
#pragma once

#include "posebake/core/bone.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/point.hpp"

namespace posebake {

struct Limb {
  Side side;
  bool is_leg;

  constexpr Point root() const { return on(side, is_leg ? Point::LeftHip : Point::LeftShoulder); }
  constexpr Point joint() const { return on(side, is_leg ? Point::LeftKnee : Point::LeftElbow); }
  constexpr Point end() const { return on(side, is_leg ? Point::LeftAnkle : Point::LeftWrist); }

  constexpr Bone upper() const { return on(side, is_leg ? Bone::LeftUpperLeg : Bone::LeftUpperArm); }
  constexpr Bone lower() const { return on(side, is_leg ? Bone::LeftLowerLeg : Bone::LeftLowerArm); }
  constexpr Bone extremity() const { return on(side, is_leg ? Bone::LeftFoot : Bone::LeftHand); }
  constexpr Bone trunk() const { return is_leg ? Bone::Hips : Bone::UpperChest; }

  /// Where it points in the T-pose.
  Vec3 along() const { return is_leg ? Vec3(0, -1, 0) : Vec3(outwards(side), 0, 0); }
  /// The T-pose axis about which a positive turn bends it: a knee backwards, an elbow forwards.
  Vec3 hinge() const { return is_leg ? Vec3(1, 0, 0) : Vec3(0, -outwards(side), 0); }
};

inline constexpr std::array<Limb, 4> kLimbs{
    {{Side::Left, true}, {Side::Right, true}, {Side::Left, false}, {Side::Right, false}}};

}  // namespace posebake
