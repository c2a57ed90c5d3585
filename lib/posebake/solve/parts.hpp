// The solver's parts, in the order in which they run. Each writes world rotations, which solve() makes local.
#pragma once

#include "posebake/solve/limiter.hpp"
#include "posebake/solve/proportions.hpp"

namespace posebake {

/// What the parts share.
struct Solving {
  const Performer& performer;
  const SolveOptions& options;
  const Skeleton& skeleton;
  Grid<Quat>& world;  ///< By frame and Bone.
  Limiter limiter;
};

/// Where the solved trunk puts each of kLimbs' first joints: a row for each frame.
using LimbRoots = Grid<Vec3>;

/// The hips, the spine and the clavicles.
LimbRoots solve_trunk(Solving& job, float spine_curve);

void solve_head(Solving& job);

/// The two bones of kLimbs[index]; its hand or foot follows the lower one.
void solve_limb(Solving& job, int index, const LimbRoots& roots);

/// Flat on the ground, rolling over the ball as the ankle rises, and in the air as tracked, or else relaxed.
/// `fade_s` is that of the planting which follows.
void solve_foot(Solving& job, Side side, float fade_s);

/// Replaces the body's rotations by the tracker's own. Throws if it has none.
void take_orientations(Solving& job);

/// The wrist, the forearm's twist, and the fingers if the skeleton has them.
void solve_hand(Solving& job, Side side);

}  // namespace posebake
