#include "posebake/kinematics/t_pose.hpp"

#include "posebake/core/space.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr float kWellBent = radians(30);
/// A modeller's legs and shoulders are mirror images within this, and nobody is modelled in a deeper bow.
constexpr float kMostLopsided = radians(8);
constexpr float kDeepestBow = radians(25);
/// From the ankle to the toes of a flat foot. Rigs have 25 to 40 degrees.
constexpr float kFootSlope = radians(33);

enum class RestPose : std::uint8_t {
  Modelled,  ///< A T-pose or an A-pose, whose trunk and feet are right as they are.
  Saved,     ///< A frame of some motion.
  Folded,    ///< No pose at all: some files lay every bone along one axis.
};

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

/// Whether the legs and the shoulders are not what a modeller leaves. Arms are straightened in any case.
bool is_saved_in_a_pose(const Rig& rig) {
  const Vec3 left = across(rig, Bone::LeftUpperLeg).normalized();
  const auto is_lopsided = [&](Bone bone) {
    const Bone end = *next_of(bone);
    if (!rig.has(end) || !rig.has(mirrored(end))) return false;
    const Vec3 right = rest_bone(rig, mirrored(bone), mirrored(end));
    return angle_between(rest_bone(rig, bone, end), right - 2 * right.dot(left) * left) > kMostLopsided;
  };
  return std::ranges::any_of(std::array{Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot},
                             is_lopsided) ||
         angle_between(left, across(rig, Bone::LeftUpperArm)) > kMostLopsided ||
         angle_between(trunk_line(rig), middle(rig, Bone::LeftUpperLeg) - middle(rig, Bone::LeftFoot)) >
             kDeepestBow;
}

/// To the next Humanoid bone, or else to the bone's tip or its first child. Zero if it has none.
Vec3 whole_bone(const Rig& rig, Bone bone) {
  if (const std::optional<Bone> next = next_of(bone); next && rig.has(*next))
    return rest_bone(rig, bone, *next);
  const RigNode& node = rig.node(bone);
  const auto child = std::ranges::find(rig.nodes, rig.node_of[bone], &RigNode::parent);
  return node.tip.value_or(child != rig.nodes.end() && child->is_joint ? child->position : node.position) -
         node.position;
}

bool has_axis_along(const Rig& rig, Bone bone, float within) {
  const Vec3 own = rig.node(bone).rotation.conjugate() * whole_bone(rig, bone);
  return angle_between(own, direction_of(nearest_axis(own))) < within;
}

/// Riggers lay a joint's axes along its bone or along the world's. Either way they lie near the world's in
/// the T-pose, so they tell how a head or a spine is turned. The legs show whether this rig is made so.
bool has_tidy_axes(const Rig& rig) {
  return std::ranges::all_of(
      std::array{Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::RightUpperLeg, Bone::RightLowerLeg},
      [&](Bone bone) { return has_axis_along(rig, bone, radians(15)); });
}

/// The turn near `turn` that lays the bone's own axes along the world's.
Quat squared(const Rig& rig, Bone bone, const Quat& turn) {
  const Quat& axes = rig.node(bone).rotation;
  const Quat to_own = (turn * axes).conjugate();
  const Vec3 up = direction_of(nearest_axis(to_own * Vec3::UnitY()));
  const Vec3 left = to_own * Vec3::UnitX();
  return frame_from_up(axes * up, axes * direction_of(nearest_axis(left - left.dot(up) * up))).conjugate();
}

/// Stands each bone of a saved pose's trunk on the one below it, and makes the clavicles mirror images.
void straighten_trunk(Rig& rig) {
  const bool is_tidy = has_tidy_axes(rig);
  const Vec3 left = across(rig, Bone::LeftUpperLeg);
  const Vec3 above = rig.node(rig.has(Bone::Chest) ? Bone::Chest : Bone::Head).position;
  Quat turn = frame_from_left(left, above - middle(rig, Bone::LeftUpperLeg)).conjugate();
  if (is_tidy)
    turn = frame_from_left(left, squared(rig, Bone::Hips, turn).conjugate() * Vec3::UnitY()).conjugate();
  rig.to_t_pose.fill(turn);
  const Bone top = rig.mapped_parent(Bone::Neck);
  for (const Bone bone : {Bone::Spine, Bone::Chest, Bone::UpperChest, Bone::Neck, Bone::Head}) {
    if (rig.has(bone) && bone != Bone::Head) {
      Bone next = *next_of(bone);
      while (!rig.has(next)) next = *next_of(next);
      turn = straightened(turn, rest_bone(rig, bone, next), Vec3::UnitY());
    }
    if (bone == top)
      turn = frame_from_up(turn.conjugate() * Vec3::UnitY(), across(rig, Bone::LeftUpperArm)).conjugate();
    if (rig.has(bone) && is_tidy) turn = squared(rig, bone, turn);
    rig.to_t_pose[bone] = turn;
  }
  if (!rig.has(Bone::LeftShoulder) || !rig.has(Bone::RightShoulder)) return;
  const auto clavicle = [&](Side side) { return whole_bone(rig, on(side, Bone::LeftShoulder)); };
  const Quat& chest = rig.to_t_pose[top];
  const Vec3 mean =
      unit_or(chest * clavicle(Side::Left) + mirrored(Vec3(chest * clavicle(Side::Right))), Vec3::UnitX());
  rig.to_t_pose[Bone::LeftShoulder] = straightened(chest, clavicle(Side::Left), mean);
  rig.to_t_pose[Bone::RightShoulder] = straightened(chest, clavicle(Side::Right), mirrored(mean));
}

/// A spine is curved, so bones that stand on each other can still lean. This puts the shoulders over the
/// hips.
void stand_trunk_upright(Rig& rig) {
  const auto from_hips = [&](Bone bone) {
    Vec3 place = Vec3::Zero();
    for (; bone != Bone::Hips; bone = rig.mapped_parent(bone))
      place += rig.to_t_pose[rig.mapped_parent(bone)] * rest_bone(rig, rig.mapped_parent(bone), bone);
    return place;
  };
  const Vec3 line = from_hips(Bone::LeftUpperArm) + from_hips(Bone::RightUpperArm) -
                    from_hips(Bone::LeftUpperLeg) - from_hips(Bone::RightUpperLeg);
  const Quat upright = turn_about(Vec3::UnitX(), angle_about(Vec3::UnitX(), line, Vec3::UnitY()));
  for (const Bone bone :
       {Bone::Hips, Bone::Spine, Bone::Chest, Bone::UpperChest, Bone::LeftShoulder, Bone::RightShoulder})
    rig.to_t_pose[bone] = upright * rig.to_t_pose[bone];
}

/// Lays a saved pose's foot flat, once its leg is straight.
void straighten_foot(Rig& rig, const Limb& leg) {
  const Bone foot = leg.extremity();
  const Bone toes = *next_of(foot);
  Quat turn = straightened(rig.to_t_pose[leg.lower()], whole_bone(rig, foot),
                           turn_about(Vec3::UnitX(), kFootSlope) * Vec3::UnitZ());
  // Axes that follow the slope of the foot do not tell where its sole is.
  const bool has_level_axes = has_tidy_axes(rig) && !has_axis_along(rig, foot, radians(5));
  if (has_level_axes) turn = squared(rig, foot, turn);
  rig.to_t_pose[foot] = turn;
  if (rig.has(toes)) turn = straightened(turn, whole_bone(rig, toes), Vec3::UnitZ());
  rig.to_t_pose[toes] = rig.has(toes) && has_level_axes ? squared(rig, toes, turn) : turn;
}

/// The turn that lays a saved pose's hand along the arm, with its palm down.
Quat straight_hand(const Rig& rig, const Limb& arm) {
  const Bone hand = arm.extremity();
  const Bone index = on(arm.side, Bone::LeftIndexProximal);
  const Bone little = on(arm.side, Bone::LeftLittleProximal);
  Quat turn = rig.to_t_pose[arm.lower()];
  if (rig.has(index) && rig.has(little)) {
    turn = straightened(turn, rest_bone(rig, hand, index) + rest_bone(rig, hand, little), arm.along());
    turn = turn_about(arm.along(),
                      angle_about(arm.along(), turn * rest_bone(rig, little, index), Vec3::UnitZ())) *
           turn;
  }
  return has_tidy_axes(rig) && has_axis_along(rig, arm.lower(), radians(5)) ? squared(rig, hand, turn) : turn;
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

void straighten_fingers(Rig& rig, const Limb& arm, RestPose rest) {
  for (const Bone bone : kAllBones) {
    if (!is_finger(bone) || side_of(bone) != arm.side) continue;
    Quat& turn = rig.to_t_pose[bone] = rig.to_t_pose[parent_of(bone)];
    if (!rig.has(bone)) continue;
    const std::optional<Bone> next = next_of(bone);
    const RigNode& node = rig.node(bone);
    const Vec3 end = next && rig.has(*next) ? rig.node(*next).position : node.tip.value_or(node.position);
    turn = straightened(turn, rest == RestPose::Saved ? whole_bone(rig, bone) : Vec3(end - node.position),
                        finger_direction(bone));
  }
}

void straighten_arm(Rig& rig, const Limb& arm, const Vec3& hinge, RestPose rest) {
  Quat turn = rolled(rig, arm, hinge);
  rig.to_t_pose[arm.upper()] = turn =
      straightened(turn, rest_bone(rig, arm.upper(), arm.lower()), arm.along());
  rig.to_t_pose[arm.lower()] = turn =
      straightened(turn, rest_bone(rig, arm.lower(), arm.extremity()), arm.along());
  if (rest == RestPose::Saved) {
    turn = straight_hand(rig, arm);
  } else if (const Bone knuckle = on(arm.side, Bone::LeftMiddleProximal); rig.has(knuckle)) {
    // A hand that rests bent is lifted until its knuckles are level with the wrist.
    turn =
        turn_about(Vec3::UnitZ(),
                   angle_about(Vec3::UnitZ(), turn * rest_bone(rig, arm.extremity(), knuckle), arm.along())) *
        turn;
  }
  rig.to_t_pose[arm.extremity()] = turn;
  straighten_fingers(rig, arm, rest);
}

/// From the ankle to the toes, or else to the foot's tip; zero if the rig has neither.
Vec3 rest_foot(const Rig& rig, Side side) {
  const Bone foot = on(side, Bone::LeftFoot);
  if (rig.has(*next_of(foot))) return rest_bone(rig, foot, *next_of(foot));
  return rig.node(foot).tip.value_or(rig.node(foot).position) - rig.node(foot).position;
}

/// Thigh and shin differ only by a turn about X, so a hinge in the T-pose is a hinge on the rig:
/// MMD's leg IK bends a knee about no other axis.
void straighten_leg(Rig& rig, const Limb& leg, const Vec3& hinge, RestPose rest) {
  const Quat start = rolled(rig, leg, hinge);
  const Vec3 thigh = start * rest_bone(rig, leg.upper(), leg.lower());
  const Vec3 shin = start * rest_bone(rig, leg.lower(), leg.extremity());
  const Quat unbend = turn_about(leg.hinge(), angle_about(leg.hinge(), shin, thigh));
  const Quat upright = straightened(Quat::Identity(), thigh + unbend * shin, leg.along());
  rig.to_t_pose[leg.upper()] = upright * start;
  rig.to_t_pose[leg.lower()] = upright * unbend * start;
  if (rest == RestPose::Saved) return straighten_foot(rig, leg);

  // A foot rests flat, unless it points like a dancer's. Then it is lifted, and its toes are laid level.
  const Bone toes = *next_of(leg.extremity());
  Quat& foot = rig.to_t_pose[leg.extremity()] =
      rest == RestPose::Modelled ? rig.to_t_pose[Bone::Hips] : rig.to_t_pose[leg.lower()];
  const Vec3 reach = foot * rest_foot(rig, leg.side);
  const bool points = reach.z() < 0.35F * reach.norm();
  if (points) foot = straightened(foot, rest_foot(rig, leg.side), Vec3(0, -0.45F, 0.9F).normalized());
  rig.to_t_pose[toes] = foot;
  if (points && rig.has(toes) && rig.node(toes).tip) {
    rig.to_t_pose[toes] = straightened(foot, *rig.node(toes).tip - rig.node(toes).position, Vec3::UnitZ());
  }
}

/// The file's own, if it stands on Y = 0. Else as far as the toes reach down.
float ankle_height(const Rig& rig, RestPose rest) {
  const float leg = leg_length(rig);
  const float own = rig.node(Bone::LeftFoot).position.y();
  if (rest != RestPose::Saved && rig.to_t_pose[Bone::Hips].isApprox(Quat::Identity()) && own > 0.02F * leg &&
      own < 0.6F * leg)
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
  // Only the nodes of a glTF or an FBX keep the pose that was on the screen.
  const RestPose rest = rig.kind == RigKind::Plain && is_saved_in_a_pose(rig) ? RestPose::Saved
                        : rests_naturally(rig)                                ? RestPose::Modelled
                                                                              : RestPose::Folded;
  if (rest == RestPose::Modelled) rig.to_t_pose.fill(uprighting(rig));
  if (rest == RestPose::Saved) {
    straighten_trunk(rig);
    stand_trunk_upright(rig);
  }
  if (rest == RestPose::Folded) rebuild_trunk(rig);
  for (std::size_t index = 0; index < kLimbs.size(); ++index) {
    if (kLimbs[index].is_leg) {
      straighten_leg(rig, kLimbs[index], hinges[index], rest);
    } else {
      straighten_arm(rig, kLimbs[index], hinges[index], rest);
    }
  }
  rig.ankle_height = ankle_height(rig, rest);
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
