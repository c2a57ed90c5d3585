// A VMD, played as MMD would on the stock rig or on the model that it was made for.
#pragma once

#include "posebake/face/face.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {

inline bool is_vmd(std::string_view head) { return head.starts_with("Vocaloid Motion Data"); }

MotionFile read_vmd(Input& input, const ReadOptions& options, Notes& notes);

/// The morphs and the gaze alone, also of a file without a body.
Face read_vmd_face(Input& input);

}  // namespace posebake
