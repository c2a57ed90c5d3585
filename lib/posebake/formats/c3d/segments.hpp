// A C3D that holds a body's segments as matrices, as Theia3D writes it.
#pragma once

#include "posebake/formats/c3d/parameters.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

/// Fills the dump with the joints of the layout "markers". `in` stands at the start of the file. Throws,
/// naming the segments, if they are not a body's.
void read_c3d_segments(C3dNumbers in, double frames, C3dParameters& parameters, Dump& dump, Notes& notes);

/// The warning for a file that ends too soon.
Note fewer_c3d_frames(double stated, int held);

}  // namespace posebake
