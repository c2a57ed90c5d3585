// Binary FBX 7.4, with each person's skeleton and bind pose, and one take.
#pragma once

#include "posebake/formats/output_formats.hpp"

namespace posebake {

void write_fbx(std::span<const WriteJob> people);

}  // namespace posebake
