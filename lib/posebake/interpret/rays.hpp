// A body on its camera rays.
#pragma once

#include "posebake/interpret/lens.hpp"

namespace posebake {

/// The body's joints in metres, in the camera's axes. Its distance comes from its size in the picture. Each
/// joint's depth and the body's size come from the world landmarks if it has both kinds; else it is taken for
/// a typical adult.
Grid<Vec3> on_rays(const Body& body, const JointMatch& match, const Lens& lens, double fps);

}  // namespace posebake
