// Closes the jump where one piece of motion follows another.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// Bends the `reach` frames on either side of the seam until pose and speed go on from frame `seam` - 1 to
/// frame `seam`. Each side takes half, and keeps its own movement.
void close_seam(Motion& motion, int seam, int reach);

/// Where the hips would be in the frame after the last.
Vec3 next_hips(const Motion& motion);

}  // namespace posebake
