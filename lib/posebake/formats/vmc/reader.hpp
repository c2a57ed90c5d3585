// A VMC replay: liblo's oscdump text.
#pragma once

#include "posebake/face/face.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {

bool is_vmc(std::string_view head);

MotionFile read_vmc(Input& input, const ReadOptions& options, Notes& notes);

/// The expressions and the gaze alone, also of a stream without a body.
Face read_vmc_face(Input& input, Notes& notes);

}  // namespace posebake
