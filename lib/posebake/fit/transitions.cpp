#include "posebake/fit/transitions.hpp"

#include "posebake/core/text.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {

void blend_across(Motion& motion, const std::vector<int>& cuts, int reach) {
  for (const int cut : cuts) {
    const auto spread = [&](const auto& move) {
      for (int frame = std::max(0, cut - reach); frame < std::min(motion.frames(), cut + reach); ++frame)
        move(frame, ease(-1, static_cast<float>(2 * reach), static_cast<float>(frame - cut + reach)) -
                        (frame < cut ? 0.0F : 1.0F));
    };
    const Vec3 jump = motion.hips[cut] - motion.hips[cut - 1];
    spread([&](int frame, float share) { motion.hips[frame] += share * jump; });
    for (const Bone bone : motion.skeleton.bones()) {
      const Vec3 turn =
          rotation_vector(motion.rotation(cut, bone) * motion.rotation(cut - 1, bone).conjugate());
      spread([&](int frame, float share) {
        motion.rotation(frame, bone) =
            (from_rotation_vector(share * turn) * motion.rotation(frame, bone)).normalized();
      });
    }
  }
}

std::vector<int> sudden_turns(const Motion& motion, float most_deg_per_s, Notes& notes) {
  const float least_cosine =
      sine_and_cosine(std::min(kPi, radians(most_deg_per_s) / static_cast<float>(motion.fps)) / 2).cosine;
  std::vector<int> frames;
  for (int frame = 1; frame < motion.frames(); ++frame) {
    if (std::abs(motion.rotation(frame - 1, Bone::Hips).dot(motion.rotation(frame, Bone::Hips))) <
        least_cosine)
      frames.push_back(frame);
  }
  Note note{"limits", "sudden_turns", counted(size_of(frames), "sudden turn") + " of the hips blended",
            size_of(frames)};
  for (const int frame : frames) note.frames.push_back({frame - 1, frame + 1});
  note.frames = merged(std::move(note.frames));
  if (!frames.empty()) notes.push_back(std::move(note));
  return frames;
}

}  // namespace posebake
