// Which foot carries a body whose travel is not known, so that neither foot can be seen to stand still.
#pragma once

#include "posebake/analyse/support.hpp"

namespace posebake {

/// Returns `support` with the weight of the feet shared out between them.
SupportWeights shared_between_feet(SupportWeights support, const Performer& performer);

}  // namespace posebake
