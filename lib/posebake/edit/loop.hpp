// A motion that can be played round and round.
#pragma once

#include "posebake/fit/plant.hpp"

namespace posebake {

/// The frames to keep, such that the one after the last is most like the first, for all of `people` at once.
/// They hold at least one whole cycle of the movement, and more where that closes nearly as well. Of a take
/// that stands, walks and stands, they are of the walk. Throws if the take is too short.
Span find_loop(const std::vector<const Motion*>& people);

/// Keeps those frames, and closes their seam in pose and speed with the feet planted. A loop ends where it
/// began, unless it makes its way across the floor.
void make_loop(Motion& motion, Span frames, const FeetOptions& feet = {});

}  // namespace posebake
