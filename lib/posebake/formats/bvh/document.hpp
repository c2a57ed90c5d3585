// A BVH as it stands in the file.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/formats/io/input.hpp"

namespace posebake {

struct BvhDocument {
  Rig rig;  ///< In the file's own axes and unit, with no Humanoid map yet.
  double fps = 30;
  Grid<float> values;  ///< A row for each frame, a column for each channel.
};

/// An avatar may lack the MOTION part, and then has no frames.
BvhDocument parse_bvh(Input& input, Notes& notes);

}  // namespace posebake
