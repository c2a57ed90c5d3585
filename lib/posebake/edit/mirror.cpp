#include "posebake/edit/mirror.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {

void mirror(Motion& motion) {
  const Skeleton original = motion.skeleton;
  for (const Bone bone : kAllBones) {
    motion.skeleton.offset[bone] = mirrored(original.offset[mirrored(bone)]);
    motion.skeleton.tip[bone] = mirrored(original.tip[mirrored(bone)]);
  }
  if (motion.loop_shift) motion.loop_shift = mirrored(*motion.loop_shift);
  for (Contact& contact : motion.contacts) {
    contact.part = mirrored(contact.part);
    contact.place = mirrored(contact.place);
  }
  parallel_frames(motion.frames(), [&](int frame) {
    motion.hips[frame] = mirrored(motion.hips[frame]);
    for (Quat& turn : motion.rotation.row(frame)) turn = mirrored(turn);
    for (const Bone bone : motion.skeleton.bones()) {
      if (side_of(bone) != Side::Left) continue;
      std::swap(motion.rotation(frame, bone), motion.rotation(frame, mirrored(bone)));
    }
  });
}

}  // namespace posebake
