// The path that one camera's rays give. Its distance is far rougher than the pose, so the two are fitted
// apart.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/performer.hpp"
#include "posebake/fit/curve_fit.hpp"

namespace posebake {

/// Centres the points of a source on rays on the hips, and keeps the path in `camera_path`.
void take_out_camera_path(Performer& performer);

/// Undoes that, with the path smoothed if asked.
void put_back_camera_path(Performer& performer, bool smooths);

/// `steps` are the moves, into each frame, that would keep the feet of a performer on rays from sliding.
/// Keeps what is fast in them, and leaves the slow part to the rays, unless the feet show that it is the
/// camera that moves.
void anchor_to_rays(std::vector<Lanes>& steps, const std::vector<float>& weights, const Performer& performer,
                    Notes& notes);

}  // namespace posebake
