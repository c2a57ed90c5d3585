#include "posebake/edit/mirror.hpp"

#include "posebake/face/names.hpp"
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
  for (Vec3& hips : motion.hips) hips = mirrored(hips);
  for (std::string& name : motion.expression_names) name = mirrored_expression(name);
  for (Quat& turn : motion.gaze) turn = mirrored(turn);
  for (const Bone bone : motion.skeleton.bones()) {
    if (side_of(bone) == Side::Left) std::swap(motion.rotation[bone], motion.rotation[mirrored(bone)]);
    for (Quat& turn : motion.rotation[bone]) turn = mirrored(turn);
  }
}

}  // namespace posebake
