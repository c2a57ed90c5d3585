// The files that hold a tree: JSON, NumPy's .npy and .npz, pickles, and folders of any of them.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// The container is the one that `options` names, or else the one that the content shows.
Dump read_container(Input& input, const ReadOptions& options, Notes& notes);

/// For an .npz or a pickle. Throws, instead of answering yes, if its directory or its opcodes lack their end.
bool archive_is_cut_short(Input& input);

}  // namespace posebake
