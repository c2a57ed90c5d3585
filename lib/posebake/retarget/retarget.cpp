#include "posebake/retarget/retarget.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/fit/plant.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// World rotations for the rig. Its topmost spine bone stands for all that it lacks above: it leans
/// like their chord and twists like the chest, so that the shoulders end up where they were.
void share_rotations(const Skeleton& source, const WorldPose& pose, const Rig& rig, std::span<Quat> turns) {
  const Bone top = rig.has(Bone::UpperChest) ? Bone::UpperChest : rig.mapped_parent(Bone::UpperChest);
  for (int index = 0; index < size_of(turns); ++index) {
    const Bone bone = kAllBones[index];
    turns[index] = rig.has(bone) ? pose.rotation[bone] : turns[index_of(parent_of(bone))];
    if (bone == top && top != Bone::UpperChest && top != Bone::Hips) {
      const Vec3 chord = unit_or(source.rest_position(Bone::Neck) - source.rest_position(top), Vec3::UnitY());
      turns[index] =
          aimed(pose.rotation[Bone::UpperChest], chord, pose.position[Bone::Neck] - pose.position[top]);
    }
  }
}

}  // namespace

Motion retarget(const Motion& motion, const Rig& rig, const RetargetOptions& options) {
  const Skeleton& source = motion.skeleton;
  Skeleton skeleton = t_pose_skeleton(rig);
  skeleton.has_fingers &= source.has_fingers;
  if (skeleton == source) return motion;
  Motion result(skeleton, motion.fps, motion.frames());

  const PerSide<Sole> soles{{Sole(skeleton, Side::Left), Sole(skeleton, Side::Right)}};
  const float scale = skeleton.leg_length() / source.leg_length();
  // Scaled about the height of a standing ankle, so that a standing leg stays as bent as it was.
  const Vec3 shift(0, soles[Side::Left].ankle_height() - scale * Sole(source, Side::Left).ankle_height(), 0);
  const Vec3 to_hip_joints =
      midpoint(skeleton.offset[Bone::LeftUpperLeg], skeleton.offset[Bone::RightUpperLeg]);

  result.contacts = motion.contacts;
  for (Contact& contact : result.contacts) {
    contact.place =
        scale * contact.place + (on(Side::Left, contact.part) == Bone::LeftFoot ? shift : Vec3::Zero());
    contact.ground *= scale;
  }

  parallel_frames(motion.frames(), [&](int frame) {
    const WorldPose pose = world_pose(motion, frame);
    const std::span<Quat> turns = result.rotation.row(frame);
    share_rotations(source, pose, rig, turns);
    const Vec3 hip_joints = midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]);
    result.hips[frame] = scale * hip_joints + shift - pose.rotation[Bone::Hips] * to_hip_joints;
    for (const Side side : kSides) {
      const Bone foot = on(side, Bone::LeftFoot);
      const Bone toes = on(side, Bone::LeftToes);
      if (options.enabled && (pose.rotation[foot] * Vec3::UnitY()).y() > 0) {
        soles[side].fit(scale * pose.position[foot].y() + shift.y(), rig.has(toes), turns[index_of(foot)],
                        turns[index_of(toes)]);
      }
    }
    make_local(turns);
  });

  if (options.enabled) plant(result, FeetOptions().fade_s);
  return result;
}

}  // namespace posebake
