#include "posebake/edit/seam.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Calls `move` with each frame's correction. `step` is the change across the seam, and the speeds are those
/// on its two sides, all for one frame. The correction is Hermite's cubic, which ends flat.
template <class Move>
void spread(Span frames, int seam, const Vec3& step, const Vec3& before, const Vec3& after,
            const Move& move) {
  const Vec3 jump = step - (before + after) / 2;
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    const float distance = std::abs(static_cast<float>(frame - seam) + 0.5F);
    const float share = distance / static_cast<float>(frame < seam ? seam - frames.begin : frames.end - seam);
    move(frame, Vec3((frame < seam ? 0.5F : -0.5F) * ease(1, 0, share) * jump -
                     0.5F * distance * square(1 - share) * (after - before)));
  }
}

/// A face changes in a fraction of the time that a body takes, and lids must not hang half shut.
void close_face_seam(Motion& motion, int seam, int reach) {
  constexpr double kFaceSeamSeconds = 0.15;
  reach = std::min(reach, std::max(1, nearest_int(kFaceSeamSeconds * motion.fps)));
  const Span frames = Span{seam - reach, seam + reach}.within({0, motion.frames()});
  const Vec3 still = Vec3::Zero();
  for (std::vector<float>& weights : motion.expression) {
    spread(frames, seam, Vec3::Constant(weights[seam] - weights[seam - 1]), still, still,
           [&](int frame, const Vec3& by) {
             float& weight = weights[frame];
             weight = std::clamp(weight + by.x(), std::min(weight, 0.0F), std::max(weight, 1.0F));
           });
  }
  std::vector<Quat>& gaze = motion.gaze;
  if (gaze.empty()) return;
  spread(frames, seam, rotation_vector(gaze[seam] * gaze[seam - 1].conjugate()), still, still,
         [&](int frame, const Vec3& by) {
           gaze[frame] = (from_rotation_vector(by) * gaze[frame]).normalized();
         });
}

}  // namespace

void close_seam(Motion& motion, int seam, int reach) {
  close_face_seam(motion, seam, reach);
  const Span frames{std::max(0, seam - reach), std::min(motion.frames(), seam + reach)};
  const int earlier = std::max(0, seam - 2);
  const int later = std::min(motion.frames() - 1, seam + 1);
  std::vector<Vec3>& hips = motion.hips;
  spread(frames, seam, hips[seam] - hips[seam - 1], hips[seam - 1] - hips[earlier], hips[later] - hips[seam],
         [&](int frame, const Vec3& by) { hips[frame] += by; });
  for (const Bone bone : motion.skeleton.bones()) {
    const auto turn = [&](int from, int to) {
      return rotation_vector(motion.rotation(to, bone) * motion.rotation(from, bone).conjugate());
    };
    spread(frames, seam, turn(seam - 1, seam), turn(earlier, seam - 1), turn(seam, later),
           [&](int frame, const Vec3& by) {
             motion.rotation(frame, bone) =
                 (from_rotation_vector(by) * motion.rotation(frame, bone)).normalized();
           });
  }
}

Vec3 next_hips(const Motion& motion) {
  return 2 * motion.hips.back() - motion.hips[std::max(0, motion.frames() - 2)];
}

}  // namespace posebake
