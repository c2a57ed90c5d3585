// Ellipsoids on bones, from which a body without a mesh of its own is made.
#pragma once

#include "posebake/core/mesh.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {

/// In metres from the joint of `bone`, in the axes of the T-pose.
struct Ellipsoid {
  Bone bone;
  Vec3 centre;
  Vec3 radii;

  /// Under 1 for a world point that is inside.
  float level(const WorldPose& pose, const Vec3& point) const;
};

/// Adds its surface where the rig rests, with about twice the square of `rings` in vertices.
void add_ellipsoid(const Rig& rig, const Ellipsoid& part, int rings, Mesh& mesh);

}  // namespace posebake
