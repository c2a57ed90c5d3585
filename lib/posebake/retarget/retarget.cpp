#include "posebake/retarget/retarget.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/smoother.hpp"
#include "posebake/kinematics/sole.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/retarget/plant.hpp"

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

/// The rig's hips are not as wide as the performer's, nor its thighs as long, so its own ankle lies off
/// the performer's scaled one. That offset is held still while the foot is, and is level on the floor.
void follow_ankle(const Motion& motion, Side side, std::vector<Vec3>& ankle) {
  const float scale = motion.skeleton.leg_length() / kTypicalLeg;
  const float standing = Sole(motion.skeleton, side).ankle_height();
  const auto fps = static_cast<float>(motion.fps);
  Smoother<Lanes> offset(motion.frames());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const int before = std::max(0, frame - 1);
    const bool planted = motion.contacts[frame][side];
    const float low = planted ? 1 : ease(0.2F * scale, 0.06F * scale, ankle[frame].y() - standing);
    const float slow = ease(0.6F * scale, 0.15F * scale, (ankle[frame] - ankle[before]).norm() * fps);
    Vec3 own = leg_pose(motion, frame, side).ankle - ankle[frame];
    own.y() *= 1 - low;
    offset.value[frame] = to_lanes(own);
    const float drag =
        planted && motion.contacts[before][side] ? 1e9F : square(fps / 30) * (1 + 100 * low * slow) * low;
    offset.drag[frame] = {drag, 0, drag, 0};
  }
  const std::vector<Lanes>& held = offset.solve();
  for (int frame = 0; frame < motion.frames(); ++frame) ankle[frame] += to_vec3(held[frame]);
}

}  // namespace

Motion retarget(const Motion& motion, const Rig& rig, const RetargetOptions& options) {
  const Skeleton& source = motion.skeleton;
  Skeleton skeleton = t_pose_skeleton(rig);
  skeleton.has_fingers &= source.has_fingers;
  if (skeleton == source) return motion;
  Motion result(skeleton, motion.fps, motion.frames());
  result.contacts = motion.contacts;

  const PerSide<Sole> soles{{Sole(skeleton, Side::Left), Sole(skeleton, Side::Right)}};
  const float scale = skeleton.leg_length() / source.leg_length();
  // Scaled about the height of a standing ankle, so that a standing leg stays as bent as it was.
  const Vec3 shift(0, soles[Side::Left].ankle_height() - scale * Sole(source, Side::Left).ankle_height(), 0);
  const Vec3 to_hip_joints =
      midpoint(skeleton.offset[Bone::LeftUpperLeg], skeleton.offset[Bone::RightUpperLeg]);

  AnkleTracks ankles = AnkleTracks::filled(std::vector<Vec3>(motion.frames()));
  parallel_frames(motion.frames(), [&](int frame) {
    const WorldPose pose = world_pose(motion, frame);
    const std::span<Quat> turns = result.rotation.row(frame);
    share_rotations(source, pose, rig, turns);
    const Vec3 hip_joints = midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]);
    result.hips[frame] = scale * hip_joints + shift - pose.rotation[Bone::Hips] * to_hip_joints;
    for (const Side side : kSides) {
      const Bone foot = on(side, Bone::LeftFoot);
      const Bone toes = on(side, Bone::LeftToes);
      ankles[side][frame] = scale * pose.position[foot] + shift;
      if (options.enabled && (pose.rotation[foot] * Vec3::UnitY()).y() > 0) {
        soles[side].fit(ankles[side][frame].y(), rig.has(toes), turns[index_of(foot)], turns[index_of(toes)]);
      }
    }
    make_local(turns);
  });

  if (!options.enabled) return result;
  parallel_for(size_of(kSides), [&](int side) { follow_ankle(result, kSides[side], ankles[kSides[side]]); });
  plant_feet(result, std::move(ankles));
  return result;
}

}  // namespace posebake
