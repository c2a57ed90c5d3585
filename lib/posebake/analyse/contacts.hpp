// What the body rests on. A contact is a part that bears weight and stays in one place.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

/// Every contact of any part, at any height, at least `margin` frames from a cut. Two of one part are always
/// a few frames apart, which gives it time to get from one to the next. `tolerance` scales how still it has
/// to be.
Contacts find_contacts(const Performer& performer, float tolerance, int margin);

}  // namespace posebake
