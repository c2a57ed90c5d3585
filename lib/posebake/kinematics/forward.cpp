#include "posebake/kinematics/forward.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/wide.hpp"

namespace posebake {
namespace {

POSEBAKE_WIDE WorldPose pose_of(const Motion& motion, int frame, std::span<const Bone> bones) {
  WorldPose pose;
  pose.position[Bone::Hips] = motion.hips[frame];
  pose.rotation[Bone::Hips] = motion.rotation(frame, Bone::Hips);
  for (const Bone bone : bones.subspan(1)) {
    const Bone parent = parent_of(bone);
    pose.position[bone] = pose.position[parent] + pose.rotation[parent] * motion.skeleton.offset[bone];
    pose.rotation[bone] = pose.rotation[parent] * motion.rotation(frame, bone);
  }
  return pose;
}

}  // namespace

WorldPose world_pose(const Motion& motion, int frame) {
  return pose_of(motion, frame, motion.skeleton.bones());
}
WorldPose body_pose(const Motion& motion, int frame) {
  return pose_of(motion, frame, std::span(kAllBones).first(kBodyBoneCount));
}

POSEBAKE_WIDE Grid<Quat> world_rotations(const Motion& motion, Span frames) {
  Grid<Quat> turns(motion.skeleton.bone_count(), frames.length(), Quat::Identity());
  for (const Bone bone : motion.skeleton.bones()) {
    const Quat* local = &motion.rotation(frames.begin, bone);
    const std::span<const Quat> parent = turns.row(index_of(parent_of(bone)));
    const std::span<Quat> own = turns.row(index_of(bone));
    for (int at = 0; at < frames.length(); ++at)
      own[at] = bone == Bone::Hips ? local[at] : parent[at] * local[at];
  }
  return turns;
}

POSEBAKE_WIDE LimbPose limb_pose(const Motion& motion, int frame, const Limb& limb) {
  const PerBone<Vec3>& offset = motion.skeleton.offset;
  LimbPose pose;
  pose.root = offset[limb.upper()];
  Bone above = parent_of(limb.upper());
  pose.parent = motion.rotation(frame, above);
  for (; above != Bone::Hips; above = parent_of(above)) {
    pose.root = offset[above] + motion.rotation(frame, above) * pose.root;
    pose.parent = motion.rotation(frame, parent_of(above)) * pose.parent;
  }
  pose.root = motion.hips[frame] + motion.rotation(frame, Bone::Hips) * pose.root;
  pose.upper = pose.parent * motion.rotation(frame, limb.upper());
  pose.lower = pose.upper * motion.rotation(frame, limb.lower());
  pose.extremity = pose.lower * motion.rotation(frame, limb.extremity());
  pose.joint = pose.root + pose.upper * offset[limb.lower()];
  pose.end = pose.joint + pose.lower * offset[limb.extremity()];
  return pose;
}

void make_local(Channels<Quat>& rotations) {
  parallel_blocks(rotations.frames(), [&](Span block) {
    for (int bone = rotations.count() - 1; bone > 0; --bone) {
      const std::vector<Quat>& parent = rotations[parent_of(kAllBones[bone])];
      std::vector<Quat>& own = rotations[bone];
      for (int frame = block.begin; frame < block.end; ++frame)
        own[frame] = parent[frame].conjugate() * own[frame];
    }
  });
}

}  // namespace posebake
