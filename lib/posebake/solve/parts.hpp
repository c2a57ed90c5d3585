// The solver's parts, in the order in which they run. Each writes world rotations, which solve() makes local.
#pragma once

#include "posebake/fit/hold.hpp"
#include "posebake/solve/limiter.hpp"
#include "posebake/solve/proportions.hpp"

namespace posebake {

/// A rotation that was seen this far from its curve, or from the frame before, is doubted.
inline constexpr float kOffCurve = radians(30);

/// What the parts share.
struct Solving {
  /// The share of a joint's rotation that is believed, if the tracker's model gives `usual` for it. Points
  /// that keep their bones' lengths deserve all of it.
  float belief(float usual) const;

  const Performer& performer;
  const Footing& footing;
  const SolveOptions& options;
  const Skeleton& skeleton;
  Channels<Quat>& world;  ///< By frame and Bone.
  Limiter limiter;
};

/// Where the solved trunk puts each of kLimbs' first joints.
using LimbRoots = Channels<Vec3>;

/// The hips, the spine and the clavicles.
LimbRoots solve_trunk(Solving& job, float spine_curve);

void solve_head(Solving& job);

/// The two bones of kLimbs[index]; its hand or foot follows the lower one.
void solve_limb(Solving& job, int index, const LimbRoots& roots);

/// Flat on the ground, rolling over the ball as the ankle rises, and in the air as tracked, or else relaxed.
void solve_foot(Solving& job, Side side);

/// Turns every bone as the tracker has it. Where that has a gap, the bone goes on from its points. Throws if
/// there are no orientations.
void follow_orientations(Solving& job);

/// The wrist, the forearm's twist, and the fingers if the skeleton has them.
void solve_hand(Solving& job, Side side);

}  // namespace posebake
