// The file that says how one vocabulary of expressions is shown in another.
#pragma once

#include "posebake/face/map.hpp"

namespace posebake {

/// An empty path gives the built-in one. Throws with the file's name and the rule that is wrong.
FaceMap load_face_map(const std::string& path);

FaceMap parse_face_map(std::string_view text, const std::string& file);

}  // namespace posebake
