#include "posebake/solve/solve.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {
namespace {

/// By the metres of a tracker's slow error, from exact points to those of an estimator.
constexpr Ramp kEstimated{0.001F, 0.003F};

}  // namespace

float Solving::belief(float usual) const {
  return options.orientations.steady
             ? mix(1, usual, kEstimated(performer.error.slow / performer.calibration.scale))
             : 1;
}

Motion solve(const Performer& performer, const Footing& footing, SolveOptions options, Notes& notes) {
  // Rotations that come with their skeleton are not held to a range, and the points only bridge their gaps.
  const bool is_posed = performer.skeleton != nullptr;
  options.limits.enabled &= !is_posed;
  Proportions proportions = measure_proportions(performer);
  proportions.skeleton.has_fingers = performer.calibration.has_fingers && options.hands.enabled;
  Motion motion(is_posed ? *performer.skeleton : proportions.skeleton, performer.points.fps,
                performer.frames());
  Solving job{performer,       footing,         options,
              motion.skeleton, motion.rotation, Limiter(options.limits, performer.frames())};

  const LimbRoots roots = solve_trunk(job, proportions.spine_curve);
  if (!is_posed) solve_head(job);
  std::vector<Solving> limb_jobs(kLimbs.size(), job);
  parallel_for(size_of(kLimbs), [&](int index) {
    solve_limb(limb_jobs[index], index, roots);
    if (kLimbs[index].is_leg && !is_posed) solve_foot(limb_jobs[index], kLimbs[index].side);
  });
  if (is_posed || options.orientations.only) follow_orientations(job);
  std::vector<Solving> hand_jobs(!is_posed && options.hands.enabled ? kSides.size() : 0, job);
  parallel_for(size_of(hand_jobs), [&](int index) { solve_hand(hand_jobs[index], kSides[index]); });
  for (const Solving& other : hand_jobs) job.limiter.add(other.limiter);

  const PerBone<Vec3>& offset = motion.skeleton.offset;
  const Vec3 to_hip_joints = midpoint(offset[Bone::LeftUpperLeg], offset[Bone::RightUpperLeg]);
  parallel_frames(performer.frames(), [&](int frame) {
    motion.hips[frame] = performer.path.origin[frame] + performer.points.middle(frame, Point::LeftHip) -
                         motion.rotation(frame, Bone::Hips) * to_hip_joints;
  });
  make_local(motion.rotation);

  for (const Solving& other : limb_jobs) job.limiter.add(other.limiter);
  if (const std::vector<Span> held = job.limiter.held_frames(); !held.empty()) {
    const int count = total_length(held);
    notes.push_back(
        {"limits", "joint_limits", "joints held in range in " + counted(count, "frame"), count, held});
    for (std::size_t index = 0; index < kLimbs.size(); ++index) {
      const Limb& limb = kLimbs[index];
      notes.back().add_spots(on(limb.side, limb.is_leg ? Point::LeftKnee : Point::LeftElbow),
                             limb_jobs[index].limiter.held_frames());
    }
  }
  return motion;
}

}  // namespace posebake
