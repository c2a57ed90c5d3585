// The limb joints in every frame, from all views at once.
#pragma once

#include "posebake/fuse/terms.hpp"

namespace posebake::fuse {

/// `numbers` are those of the first view's frames. `places` has the body's centre in each, which is used
/// where no view tells it.
std::vector<Estimate> fit_trajectory(const Subject& subject, const std::vector<Camera>& cameras, Span numbers,
                                     const std::vector<Vec3>& places);

}  // namespace posebake::fuse
