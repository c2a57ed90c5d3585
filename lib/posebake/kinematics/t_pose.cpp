#include "posebake/kinematics/t_pose.hpp"

#include "posebake/core/space.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr float kWellBent = radians(30);

Vec3 rest_bone(const Rig& rig, Bone from, Bone to) { return rig.node(to).position - rig.node(from).position; }
Vec3 across(const Rig& rig, Bone left) { return rest_bone(rig, mirrored(left), left); }
Vec3 middle(const Rig& rig, Bone left) {
  return midpoint(rig.node(left).position, rig.node(mirrored(left)).position);
}
Vec3 trunk_line(const Rig& rig) { return middle(rig, Bone::LeftUpperArm) - middle(rig, Bone::LeftUpperLeg); }

float leg_length(const Rig& rig) {
  return rest_bone(rig, Bone::LeftUpperLeg, Bone::LeftLowerLeg).norm() +
         rest_bone(rig, Bone::LeftLowerLeg, Bone::LeftFoot).norm();
}

/// `turn`, swung further so that it takes `bone` to the unit vector `wanted`.
Quat straightened(const Quat& turn, const Vec3& bone, const Vec3& wanted) {
  return bone.squaredNorm() > 1e-12F ? aimed(turn, bone.normalized(), wanted) : turn;
}

/// The trunk of a rest pose that is not natural, from its own offsets.
void rebuild_trunk(Rig& rig) {
  const Bone top = rig.mapped_parent(Bone::Neck);
  const Bone above = rig.has(Bone::Neck) ? Bone::Neck : Bone::Head;
  const bool has_clavicles = rig.has(Bone::LeftShoulder) && rig.has(Bone::RightShoulder);
  const Vec3 shoulders =
      across(rig, has_clavicles && !across(rig, Bone::LeftShoulder).isZero() ? Bone::LeftShoulder
                                                                             : Bone::LeftUpperArm);
  rig.to_t_pose.fill(frame_from_up(rest_bone(rig, top, above), shoulders).conjugate());
  rig.to_t_pose[Bone::Hips] =
      frame_from_left(across(rig, Bone::LeftUpperLeg),
                      rig.node(Bone::Spine).position - middle(rig, Bone::LeftUpperLeg))
          .conjugate();
  for (const Side side : kSides) {
    const Bone clavicle = on(side, Bone::LeftShoulder);
    if (!rig.has(clavicle)) continue;
    rig.to_t_pose[clavicle] = straightened(rig.to_t_pose[top], rest_bone(rig, clavicle, *next_of(clavicle)),
                                           Vec3(outwards(side), 0, 0));
  }
}

/// The upper bone's turn, before it is pointed exactly: its parent's, rolled to put the hinge in place.
Quat rolled(const Rig& rig, const Limb& limb, Vec3 hinge) {
  const Vec3 upper = rest_bone(rig, limb.upper(), limb.lower());
  const Vec3 lower = rest_bone(rig, limb.lower(), limb.extremity());
  if (angle_between(upper, lower) > kWellBent) hinge = upper.cross(lower);
  Quat parents = rig.to_t_pose[rig.mapped_parent(limb.upper())];
  if (hinge.isZero()) return parents;
  const Quat turn = straightened(parents, upper, limb.along());
  return turn_about(limb.along(), angle_about(limb.along(), turn * hinge, limb.hinge())) * turn;
}

/// Fingers lie along the arm, and the thumb lies level, halfway to the front.
Vec3 finger_direction(Bone bone) {
  const bool is_thumb = on(Side::Left, bone) <= Bone::LeftThumbDistal;
  return Vec3(outwards(*side_of(bone)), 0, is_thumb ? 1 : 0).normalized();
}

void straighten_fingers(Rig& rig, const Limb& arm) {
  for (const Bone bone : kAllBones) {
    if (!is_finger(bone) || side_of(bone) != arm.side) continue;
    Quat& turn = rig.to_t_pose[bone] = rig.to_t_pose[parent_of(bone)];
    if (!rig.has(bone)) continue;
    const std::optional<Bone> next = next_of(bone);
    const RigNode& node = rig.node(bone);
    const Vec3 end = next && rig.has(*next) ? rig.node(*next).position : node.tip.value_or(node.position);
    turn = straightened(turn, end - node.position, finger_direction(bone));
  }
}

void straighten_arm(Rig& rig, const Limb& arm, const Vec3& hinge) {
  Quat turn = rolled(rig, arm, hinge);
  rig.to_t_pose[arm.upper()] = turn =
      straightened(turn, rest_bone(rig, arm.upper(), arm.lower()), arm.along());
  rig.to_t_pose[arm.lower()] = turn =
      straightened(turn, rest_bone(rig, arm.lower(), arm.extremity()), arm.along());
  // A hand that rests bent is lifted until its knuckles are level with the wrist.
  if (const Bone knuckle = on(arm.side, Bone::LeftMiddleProximal); rig.has(knuckle)) {
    turn =
        turn_about(Vec3::UnitZ(),
                   angle_about(Vec3::UnitZ(), turn * rest_bone(rig, arm.extremity(), knuckle), arm.along())) *
        turn;
  }
  rig.to_t_pose[arm.extremity()] = turn;
  straighten_fingers(rig, arm);
}

/// From the ankle to the toes, or else to the foot's tip; zero if the rig has neither.
Vec3 rest_foot(const Rig& rig, Side side) {
  const Bone foot = on(side, Bone::LeftFoot);
  if (rig.has(*next_of(foot))) return rest_bone(rig, foot, *next_of(foot));
  return rig.node(foot).tip.value_or(rig.node(foot).position) - rig.node(foot).position;
}

/// Thigh and shin differ only by a turn about X, so a hinge in the T-pose is a hinge on the rig:
/// MMD's leg IK bends a knee about no other axis.
void straighten_leg(Rig& rig, const Limb& leg, const Vec3& hinge, bool natural) {
  const Quat start = rolled(rig, leg, hinge);
  const Vec3 thigh = start * rest_bone(rig, leg.upper(), leg.lower());
  const Vec3 shin = start * rest_bone(rig, leg.lower(), leg.extremity());
  const Quat unbend = turn_about(leg.hinge(), angle_about(leg.hinge(), shin, thigh));
  const Quat upright = straightened(Quat::Identity(), thigh + unbend * shin, leg.along());
  rig.to_t_pose[leg.upper()] = upright * start;
  rig.to_t_pose[leg.lower()] = upright * unbend * start;

  // A foot rests flat, unless it points like a dancer's. Then it is lifted, and its toes are laid level.
  const Bone toes = *next_of(leg.extremity());
  Quat& foot = rig.to_t_pose[leg.extremity()] =
      natural ? rig.to_t_pose[Bone::Hips] : rig.to_t_pose[leg.lower()];
  const Vec3 reach = foot * rest_foot(rig, leg.side);
  const bool points = reach.z() < 0.35F * reach.norm();
  if (points) foot = straightened(foot, rest_foot(rig, leg.side), Vec3(0, -0.45F, 0.9F).normalized());
  rig.to_t_pose[toes] = foot;
  if (points && rig.has(toes) && rig.node(toes).tip) {
    rig.to_t_pose[toes] = straightened(foot, *rig.node(toes).tip - rig.node(toes).position, Vec3::UnitZ());
  }
}

/// The file's own, if it stands on Y = 0. Else as far as the toes reach down.
float ankle_height(const Rig& rig) {
  const float leg = leg_length(rig);
  const float own = rig.node(Bone::LeftFoot).position.y();
  if (rig.to_t_pose[Bone::Hips].isApprox(Quat::Identity()) && own > 0.02F * leg && own < 0.6F * leg)
    return own;
  return std::max(-(rig.to_t_pose[Bone::LeftFoot] * rest_foot(rig, Side::Left)).y(),
                  0.8F * kAnkleHeight * leg / kTypicalLeg);
}

/// Where the rig gives no length for an end bone, it is in proportion to the leg or to the bone before.
Vec3 likely_tip(const Skeleton& skeleton, Bone bone) {
  const float leg = skeleton.leg_length();
  if (bone == Bone::Head) return {0, 0.2F * leg, 0};
  if (is_finger(bone))
    return skeleton.offset[bone].isZero() ? Vec3(0.02F * leg * finger_direction(bone))
                                          : Vec3(0.8F * skeleton.offset[bone]);
  if (on(Side::Left, bone) == Bone::LeftHand) return {outwards(*side_of(bone)) * 0.2F * leg, 0, 0};
  return {0, 0, 0.4F * skeleton.offset[bone].z()};
}

void add_toes(const Rig& rig, Side side, Skeleton& skeleton) {
  const Bone toes = on(side, Bone::LeftToes);
  Vec3 reach = rig.to_t_pose[parent_of(toes)] * rest_foot(rig, side);
  if (reach.isZero()) reach = {0, 0, 0.22F * skeleton.leg_length()};
  skeleton.offset[toes] = {0.75F * reach.x(), -rig.ankle_height, 0.75F * reach.z()};
  skeleton.tip[toes] = {0.25F * reach.x(), 0, 0.25F * reach.z()};
}

}  // namespace

bool rests_naturally(const Rig& rig) {
  return angle_between(trunk_line(rig), middle(rig, Bone::LeftUpperLeg) - middle(rig, Bone::LeftFoot)) <
             radians(40) &&
         angle_between(across(rig, Bone::LeftUpperLeg), across(rig, Bone::LeftUpperArm)) < radians(40);
}

Quat uprighting(const Rig& rig) {
  const auto snapped = [](const Vec3& direction, float within) -> Vec3 {
    const Vec3 axis = direction_of(nearest_axis(direction));
    return angle_between(axis, direction) < radians(within) ? axis : direction;
  };
  const Vec3 up = snapped(middle(rig, Bone::LeftUpperArm) - middle(rig, Bone::LeftFoot), 25);
  return frame_from_up(up, snapped(across(rig, Bone::LeftUpperLeg), 10)).conjugate();
}

void find_t_pose(Rig& rig, const Hinges& hinges) {
  const bool natural = rests_naturally(rig);
  if (natural) {
    rig.to_t_pose.fill(uprighting(rig));
  } else {
    rebuild_trunk(rig);
  }
  for (std::size_t index = 0; index < kLimbs.size(); ++index) {
    if (kLimbs[index].is_leg) {
      straighten_leg(rig, kLimbs[index], hinges[index], natural);
    } else {
      straighten_arm(rig, kLimbs[index], hinges[index]);
    }
  }
  rig.ankle_height = ankle_height(rig);
}

Skeleton t_pose_skeleton(const Rig& rig) {
  Skeleton skeleton;
  for (const Bone bone : kAllBones) {
    if (bone == Bone::Hips || !rig.has(bone)) continue;
    const Bone parent = rig.mapped_parent(bone);
    skeleton.offset[bone] = rig.to_t_pose[parent] * rest_bone(rig, parent, bone);
    skeleton.has_fingers |= is_finger(bone);
  }
  for (const Bone bone : kAllBones) {
    if (next_of(bone)) continue;
    if (rig.has(bone) && rig.node(bone).tip)
      skeleton.tip[bone] = rig.to_t_pose[bone] * (*rig.node(bone).tip - rig.node(bone).position);
    // Some files point a head's end forwards, or a toe's nowhere.
    const bool is_askew = bone == Bone::Head && skeleton.tip[bone].y() < 0.7F * skeleton.tip[bone].norm();
    if (skeleton.tip[bone].isZero() || is_askew) skeleton.tip[bone] = likely_tip(skeleton, bone);
  }
  for (const Side side : kSides) {
    if (!rig.has(on(side, Bone::LeftToes))) add_toes(rig, side, skeleton);
  }
  skeleton.offset[Bone::Hips].y() = rig.ankle_height - skeleton.rest_position(Bone::LeftFoot).y();
  return skeleton;
}

Rig rig_of(const Skeleton& skeleton, const PerBone<bool>& has) {
  Rig rig{.name = "posebake"};
  for (const Bone bone : skeleton.bones()) {
    if (!has[bone]) continue;
    const int parent = bone == Bone::Hips ? kNoNode : rig.node_of[rig.mapped_parent(bone)];
    rig.node_of[bone] = size_of(rig.nodes);
    RigNode& node = rig.nodes.emplace_back(
        RigNode{.name = name_of(bone), .parent = parent, .position = skeleton.rest_position(bone)});
    if (!next_of(bone)) node.tip = node.position + skeleton.tip[bone];
  }
  rig.ankle_height = rig.node(Bone::LeftFoot).position.y();
  return rig;
}

}  // namespace posebake
