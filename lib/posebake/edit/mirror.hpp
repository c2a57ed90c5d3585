// A motion with its sides exchanged.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// The mirror image: left and right change places, and so do +X and -X.
void mirror(Motion& motion);

}  // namespace posebake
