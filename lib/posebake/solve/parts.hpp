// The solver's parts, in the order in which they run. Until solve() ends, the motion holds world rotations.
#pragma once

#include "posebake/solve/limiter.hpp"
#include "posebake/solve/proportions.hpp"

namespace posebake {

/// Where the solved trunk puts each of kLimbs' first joints: a row for each frame.
using LimbRoots = Grid<Vec3>;

/// The hips' position and rotation, the spine and the clavicles.
LimbRoots solve_trunk(const Capture& capture, const Proportions& proportions, Limiter& limiter,
                      Motion& motion);

void solve_head(const Capture& capture, const SolveOptions& options, Limiter& limiter, Motion& motion);

/// The two bones of kLimbs[index]; its hand or foot follows the lower one.
void solve_limb(const Capture& capture, int index, const LimbRoots& roots, const RollOptions& options,
                Limiter& limiter, Motion& motion);

/// Flat on the floor, rolling over the ball as the ankle rises, and in the air as tracked, or else relaxed.
void solve_foot(const Capture& capture, Side side, const SolveOptions& options, Limiter& limiter,
                Motion& motion);

/// Replaces the body's rotations by the tracker's own. Throws if it has none.
void take_orientations(const Capture& capture, Motion& motion);

/// The wrist, the forearm's twist, and the fingers if the skeleton has them.
void solve_hand(const Capture& capture, Side side, const SolveOptions& options, Limiter& limiter,
                Motion& motion);

}  // namespace posebake
