// A skinned figure made of ellipsoids, so that a test can say exactly what lies inside it.
#pragma once

#include "posebake/kinematics/ellipsoid.hpp"

namespace posebake::generator {

using posebake::Ellipsoid;

struct Build {
  float girth = 1;  ///< Of the trunk and the thighs.
  float head = 1;   ///< The head's size.
  float shoe = 1;   ///< The length and the width of the feet.
  int rings = 8;    ///< Of each ellipsoid, which has about twice their square in vertices.
};

std::vector<Ellipsoid> flesh_of(const Rig& rig, const Build& build);

/// `rig` with that flesh as its mesh. Each ellipsoid follows one bone.
Rig with_figure(Rig rig, const Build& build = {});

}  // namespace posebake::generator
