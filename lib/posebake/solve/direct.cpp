#include "posebake/core/error.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {

void take_orientations(Solving& job) {
  const Orientations& tracked = job.performer.orientations;
  if (!tracked.has(Bone::Hips)) fail("orientations.only is set, but the input has no usable orientations");
  auto known = PerBone<bool>::filled(false);
  for (const Bone bone : std::span(kAllBones).first(kBodyBoneCount)) {
    known[bone] = tracked.has(bone);
    // A frame without an orientation keeps the bone that was solved from the points.
    for (int frame = 0; known[bone] && frame < job.performer.frames(); ++frame) {
      if (tracked.weight(frame, bone) > 0) job.world(frame, bone) = tracked.turn(frame, bone);
    }
  }
  for (const Bone bone : std::span(kAllBones).first(kBodyBoneCount)) {
    const std::optional<Bone> next = next_of(bone);
    const bool is_between = next && known[*next] && !side_of(bone);
    for (int frame = 0; !known[bone] && frame < job.performer.frames(); ++frame) {
      const Quat& parent = job.world(frame, parent_of(bone));
      job.world(frame, bone) = is_between ? blend(parent, job.world(frame, *next), 0.5F) : parent;
    }
  }
}

}  // namespace posebake
