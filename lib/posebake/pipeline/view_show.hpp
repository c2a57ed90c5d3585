// Where a preview draws the cameras of a fused take.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/preview/show.hpp"

namespace posebake {

/// The fused views' cameras around `shown`, which is the take's motion after all edits and on any body. Empty
/// if the take is not fused.
std::vector<ShownCamera> shown_cameras(const Baked& baked, const Take& take, const Motion& shown,
                                       bool is_mirrored);

}  // namespace posebake
