#pragma once

#include "posebake/core/recording.hpp"

namespace posebake {

/// Sets what the points and the file's conventions show of the source. Travel and height are lacking
/// along the axes on which the root never leaves zero.
void find_traits(Recording& recording);

}  // namespace posebake
