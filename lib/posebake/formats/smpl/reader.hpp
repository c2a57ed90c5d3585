// The parameters of SMPL, SMPL-H and SMPL-X, in an .npz, a .smpl, an .npy or JSON.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// `head` is the whole of a ZIP archive. A file that also holds joints is left to their reader.
bool is_smpl(std::string_view head);

/// `--clip` keeps one person of the file, and without it all are read.
Dump read_smpl(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
