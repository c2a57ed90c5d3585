// The parameters of SMPL, SMPL-H and SMPL-X, in an .npz, a .smpl, an .npy or JSON.
#pragma once

#include "posebake/formats/motion_file.hpp"

namespace posebake {

/// `head` is the whole of a ZIP archive. A file that also holds joints is left to their reader.
bool is_smpl(std::string_view head);

/// Each person of a file is a clip.
MotionFile read_smpl(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
