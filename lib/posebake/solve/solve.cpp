#include "posebake/solve/solve.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/parts.hpp"

namespace posebake {

Motion solve(const Capture& capture, const SolveOptions& options, Notes& notes) {
  Proportions proportions = measure_proportions(capture);
  proportions.skeleton.has_fingers = capture.traits.has_hands && options.hands.enabled;
  Motion motion(proportions.skeleton, capture.fps, capture.frames());
  if (!capture.contacts.empty()) motion.contacts = capture.contacts;

  Limiter limiter(options.limits, capture.frames());
  const LimbRoots roots = solve_trunk(capture, proportions, limiter, motion);
  solve_head(capture, options, limiter, motion);
  std::vector<Limiter> limb_limiters(kLimbs.size(), limiter);
  parallel_for(size_of(kLimbs), [&](int index) {
    solve_limb(capture, index, roots, options.roll, limb_limiters[index], motion);
    if (kLimbs[index].is_leg) solve_foot(capture, kLimbs[index].side, options, limb_limiters[index], motion);
  });
  if (options.orientations.only) take_orientations(capture, motion);
  for (const Side side : kSides) solve_hand(capture, side, options, limiter, motion);
  parallel_frames(motion.frames(), [&](int frame) { make_local(motion.rotation.row(frame)); });

  for (const Limiter& other : limb_limiters) limiter.add(other);
  if (const std::vector<Span> held = limiter.held_frames(); !held.empty()) {
    const int count = total_length(held);
    notes.push_back(
        {"limits", "joint_limits", "joints held in range in " + counted(count, "frame"), count, held});
  }
  return motion;
}

}  // namespace posebake
