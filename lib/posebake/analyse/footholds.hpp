// What carries a body whose travel is not known yet.
#pragma once

#include "posebake/fit/path.hpp"

namespace posebake {

/// The first half of a contact, which is all that can be known before the body's travel is: the parts that
/// bear weight, and that stay in one place along the axes that the source knows.
std::vector<Foothold> find_footholds(const Performer& performer);

}  // namespace posebake
