// Baked takes as a show for a preview.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/preview/show.hpp"

namespace posebake {

/// Everyone as they would be written, each on their avatar or on a mannequin. What is said on the way is
/// added to the takes' notes. `avatar` is the settings' first one. A mannequin has both overlays, and an
/// avatar none.
Show show_of(Baked& baked, const Settings& settings, const std::optional<Rig>& avatar);

/// Puts the one figure of `before` beside the one figure of `after`, and labels the two.
void put_beside(Show before, Show& after);

}  // namespace posebake
