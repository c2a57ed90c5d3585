// BVH in the form that the most programs read: see docs/outputs.md.
#pragma once

#include "posebake/formats/output_formats.hpp"

namespace posebake {

void write_bvh(const WriteJob& job);

}  // namespace posebake
