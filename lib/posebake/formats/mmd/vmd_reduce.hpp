// Key reduction for VMD, bounded in world space.
#pragma once

#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/formats/mmd/vmd_tracks.hpp"

namespace posebake {

/// For each track, its keys in `frames`, the first and the last included. Played back with the model's
/// IK on or off, no joint is further than `bound` metres from the motion. A bound of 0 keeps every frame.
/// `steady` tightens the bound for an arm while it moves smoothly.
std::vector<std::vector<VmdKey>> reduce_keys(const VmdTracks& model, Span frames, float bound, bool steady);

}  // namespace posebake
