// Arrays of joints whose axes come in another order than the usual one.
#pragma once

#include "posebake/formats/tree/value.hpp"

namespace posebake {

/// `joints` with its frames and people first, then its joints, then their numbers. A copy goes into `tree`.
/// Throws if it is an array that cannot hold joints. `may_hold_frames` is false for the joints of one frame.
Value in_usual_order(Value joints, bool may_hold_frames, ValueTree& tree);

/// An object that has a track for each joint, {"nose": [[x, y, z], ...], ...}, as an object of one array and
/// its names. Null for any other.
Value joined_tracks(Value object, ValueTree& tree);

}  // namespace posebake
