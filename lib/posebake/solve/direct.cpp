#include "posebake/core/error.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {

void take_orientations(const Capture& capture, Motion& motion) {
  if (!is_tracked(capture, Bone::Hips))
    fail("orientations.only is set, but the input has no usable orientations");
  auto known = PerBone<bool>::filled(false);
  for (const Bone bone : std::span(kAllBones).first(kBodyBoneCount)) {
    known[bone] = is_tracked(capture, bone);
    // A frame without an orientation keeps the bone that was solved from the points.
    for (int frame = 0; known[bone] && frame < motion.frames(); ++frame) {
      if (const Quat turn = tracked(capture, frame, bone); turn.squaredNorm() > 0)
        motion.rotation(frame, bone) = turn.normalized();
    }
  }
  for (const Bone bone : std::span(kAllBones).first(kBodyBoneCount)) {
    const std::optional<Bone> next = next_of(bone);
    const bool is_between = next && known[*next] && !side_of(bone);
    for (int frame = 0; !known[bone] && frame < motion.frames(); ++frame) {
      const Quat& parent = motion.rotation(frame, parent_of(bone));
      motion.rotation(frame, bone) = is_between ? blend(parent, motion.rotation(frame, *next), 0.5F) : parent;
    }
  }
}

}  // namespace posebake
