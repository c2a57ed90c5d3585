// One person's observations, from all views that show them.
#pragma once

#include "posebake/fuse/glance.hpp"

namespace posebake::fuse {

/// They have the first view's axes, points and timeline, and span those of the frames with these `numbers` in
/// which any view sees the subject. Nothing if there is no such frame.
std::optional<Observations> merge(const Subject& subject, const std::vector<Camera>& cameras, Span numbers);

}  // namespace posebake::fuse
