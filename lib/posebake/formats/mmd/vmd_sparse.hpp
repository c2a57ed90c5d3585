// Few enough VMD keys that a person can edit them.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/formats/mmd/vmd_tracks.hpp"

namespace posebake {

/// For each track, at most `per_second` keys for each second of the motion. The tracks of a limb share their
/// frames, and a note gives the error. Throws if so few cannot follow a spin.
KeysByTrack sparse_keys(const VmdTracks& model, float per_second, Notes& notes);

}  // namespace posebake
