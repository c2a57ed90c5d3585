#include "posebake/solve/solve.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {

Motion solve(const Performer& performer, const SolveOptions& options, float fade_s, Notes& notes) {
  Proportions proportions = measure_proportions(performer);
  const SourceTraits& traits = performer.calibration.traits;
  proportions.skeleton.has_fingers = (traits.has_hands || traits.has_fingers) && options.hands.enabled;
  Motion motion(proportions.skeleton, performer.points.fps, 0);
  Grid<Quat> turns(performer.frames(), motion.skeleton.bone_count(), Quat::Identity());
  Solving job{performer, options, motion.skeleton, turns, Limiter(options.limits, performer.frames())};

  const LimbRoots roots = solve_trunk(job, proportions.spine_curve);
  solve_head(job);
  std::vector<Solving> limb_jobs(kLimbs.size(), job);
  parallel_for(size_of(kLimbs), [&](int index) {
    solve_limb(limb_jobs[index], index, roots);
    if (kLimbs[index].is_leg) solve_foot(limb_jobs[index], kLimbs[index].side, fade_s);
  });
  if (options.orientations.only) take_orientations(job);
  for (const Side side : kSides) solve_hand(job, side);

  motion.hips.resize(performer.frames());
  parallel_frames(performer.frames(), [&](int frame) {
    motion.hips[frame] = performer.points.middle(frame, Point::LeftHip);
    make_local(turns.row(frame));
  });
  motion.rotation = std::move(turns);
  motion.contacts = performer.contacts;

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
