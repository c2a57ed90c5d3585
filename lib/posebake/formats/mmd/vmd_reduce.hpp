// Key reduction for VMD, bounded in world space.
#pragma once

#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/formats/mmd/vmd_tracks.hpp"
#include "posebake/formats/options.hpp"

namespace posebake {

/// The keys of one stretch of the motion after another, the first and the last frame included. Played back
/// with the model's IK on or off, no joint is further from the motion than the options' error.
std::vector<KeysByTrack> reduce_keys(const VmdTracks& model, const KeyOptions& options);

}  // namespace posebake
