#include "posebake/kinematics/forward.hpp"

namespace posebake {

WorldPose world_pose(const Motion& motion, int frame) {
  WorldPose pose;
  pose.position[Bone::Hips] = motion.hips[frame];
  pose.rotation[Bone::Hips] = motion.rotation(frame, Bone::Hips);
  for (const Bone bone : motion.skeleton.bones().subspan(1)) {
    const Bone parent = parent_of(bone);
    pose.position[bone] = pose.position[parent] + pose.rotation[parent] * motion.skeleton.offset[bone];
    pose.rotation[bone] = pose.rotation[parent] * motion.rotation(frame, bone);
  }
  return pose;
}

LegPose leg_pose(const Motion& motion, int frame, Side side) {
  const Bone thigh = on(side, Bone::LeftUpperLeg);
  const Bone shin = on(side, Bone::LeftLowerLeg);
  const Bone foot = on(side, Bone::LeftFoot);
  const Quat& hips = motion.rotation(frame, Bone::Hips);
  LegPose leg;
  leg.thigh = hips * motion.rotation(frame, thigh);
  leg.shin = leg.thigh * motion.rotation(frame, shin);
  leg.foot = leg.shin * motion.rotation(frame, foot);
  leg.hip = motion.hips[frame] + hips * motion.skeleton.offset[thigh];
  leg.knee = leg.hip + leg.thigh * motion.skeleton.offset[shin];
  leg.ankle = leg.knee + leg.shin * motion.skeleton.offset[foot];
  return leg;
}

AnkleTracks ankle_tracks(const Motion& motion) {
  AnkleTracks tracks;
  for (const Side side : kSides) {
    tracks[side].reserve(motion.frames());
    for (int frame = 0; frame < motion.frames(); ++frame)
      tracks[side].push_back(leg_pose(motion, frame, side).ankle);
  }
  return tracks;
}

void make_local(std::span<Quat> rotations) {
  for (int index = size_of(rotations) - 1; index > 0; --index) {
    rotations[index] = rotations[index_of(parent_of(kAllBones[index]))].conjugate() * rotations[index];
  }
}

}  // namespace posebake
