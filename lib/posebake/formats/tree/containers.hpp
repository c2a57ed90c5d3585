// The files that hold a tree: JSON, NumPy's .npy and .npz, pickles, and folders of any of them.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// The container is the one that `options` names, or else the one that the content shows.
Dump read_container(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
