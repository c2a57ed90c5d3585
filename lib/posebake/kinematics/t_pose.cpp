#include "posebake/kinematics/t_pose.hpp"

#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

Vec3 rest_bone(const Rig& rig, Bone from, Bone to) { return rig.node(to).position - rig.node(from).position; }

/// `turn`, swung further so that it takes `bone` to the unit vector `wanted`.
Quat straightened(const Quat& turn, const Vec3& bone, const Vec3& wanted) {
  return aimed(turn, unit_or(bone, wanted), wanted);
}

void straighten_arm(Rig& rig, const Limb& arm) {
  Quat turn = rig.to_t_pose[parent_of(arm.upper())];
  rig.to_t_pose[arm.upper()] = turn =
      straightened(turn, rest_bone(rig, arm.upper(), arm.lower()), arm.along());
  rig.to_t_pose[arm.lower()] = turn =
      straightened(turn, rest_bone(rig, arm.lower(), arm.extremity()), arm.along());
  rig.to_t_pose[arm.extremity()] = turn;
  for (const Bone bone : kAllBones) {
    if (is_finger(bone) && side_of(bone) == arm.side) rig.to_t_pose[bone] = turn;
  }
}

/// Thigh and shin differ only by a turn about X, so a hinge in the T-pose is a hinge on the rig:
/// MMD's leg IK bends a knee about no other axis.
void straighten_leg(Rig& rig, const Limb& leg) {
  const Vec3 thigh = rest_bone(rig, leg.upper(), leg.lower());
  const Vec3 shin = rest_bone(rig, leg.lower(), leg.extremity());
  const Quat unbend = turn_about(leg.hinge(), angle_about(leg.hinge(), shin, thigh));
  const Quat upright = straightened(Quat::Identity(), thigh + unbend * shin, leg.along());
  rig.to_t_pose[leg.upper()] = upright;
  rig.to_t_pose[leg.lower()] = upright * unbend;
}

/// Where the rig gives no length for an end bone, it is in proportion to the leg or to the bone before.
Vec3 likely_tip(const Skeleton& skeleton, Bone bone) {
  const float leg = skeleton.leg_length();
  if (bone == Bone::Head) return {0, 0.22F * leg, 0};
  if (is_finger(bone)) return 0.8F * skeleton.offset[bone];
  if (on(Side::Left, bone) == Bone::LeftHand) return {outwards(*side_of(bone)) * 0.2F * leg, 0, 0};
  return {0, 0, 0.35F * skeleton.offset[bone].z()};
}

void add_toes(const Rig& rig, Side side, Skeleton& skeleton) {
  const Bone foot = on(side, Bone::LeftFoot);
  const Bone toes = on(side, Bone::LeftToes);
  const RigNode& ankle = rig.node(foot);
  Vec3 reach(0, 0, 0.22F * skeleton.leg_length());
  if (ankle.tip) reach = rig.to_t_pose[foot] * (*ankle.tip - ankle.position);
  skeleton.offset[toes] = {0.75F * reach.x(), -ankle.position.y(), 0.75F * reach.z()};
  skeleton.tip[toes] = {0.25F * reach.x(), 0, 0.25F * reach.z()};
}

}  // namespace

void find_t_pose(Rig& rig) {
  rig.to_t_pose.fill(Quat::Identity());
  rig.ankle_height = rig.node(Bone::LeftFoot).position.y();
  for (const Limb& limb : kLimbs) (limb.is_leg ? straighten_leg : straighten_arm)(rig, limb);
}

Skeleton t_pose_skeleton(const Rig& rig) {
  Skeleton skeleton;
  skeleton.offset[Bone::Hips] = rig.node(Bone::Hips).position;
  for (const Bone bone : kAllBones) {
    if (bone == Bone::Hips || !rig.has(bone)) continue;
    const Bone parent = rig.mapped_parent(bone);
    skeleton.offset[bone] = rig.to_t_pose[parent] * rest_bone(rig, parent, bone);
    skeleton.has_fingers |= is_finger(bone);
  }
  for (const Bone bone : kAllBones) {
    if (next_of(bone)) continue;
    const bool known = rig.has(bone) && rig.node(bone).tip;
    skeleton.tip[bone] = known ? rig.to_t_pose[bone] * (*rig.node(bone).tip - rig.node(bone).position)
                               : likely_tip(skeleton, bone);
  }
  for (const Side side : kSides) {
    if (!rig.has(on(side, Bone::LeftToes))) add_toes(rig, side, skeleton);
  }
  // Straightening made the legs longer: the ankles go back to their height.
  skeleton.offset[Bone::Hips].y() +=
      rig.node(Bone::LeftFoot).position.y() - skeleton.rest_position(Bone::LeftFoot).y();
  return skeleton;
}

}  // namespace posebake
