// What the body rests on. A contact is a part that bears weight and stays in one place.
#pragma once

#include "posebake/fit/path.hpp"

namespace posebake {

/// The first half of a contact, which is all that can be known before the body's travel is: the parts that
/// bear weight, and that stay in one place along the axes that the source knows.
std::vector<Foothold> find_footholds(const Performer& performer);

/// Every contact of any part, at any height, at least `margin` frames from a cut. Two of one part are always
/// a few frames apart, which gives it time to get from one to the next. `tolerance` scales how still it has
/// to be.
Contacts find_contacts(const Performer& performer, float tolerance, int margin);

}  // namespace posebake
