// What a tree means: its joints or SMPL's parameters, its times and its people.
#pragma once

#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/tree/value.hpp"

namespace posebake {

/// The take that a whole tree holds: a bare array, a list of frames, or an object of arrays, of frames or of
/// tracks. If it holds SMPL's parameters, the dump is `posed`. Throws if it holds no body.
Dump read_tree(Value root, const ReadOptions& options, Notes& notes);

}  // namespace posebake
