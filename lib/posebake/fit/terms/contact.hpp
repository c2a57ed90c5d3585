// The term that holds a hand or a foot still in its contacts.
#pragma once

#include "posebake/core/contact.hpp"

namespace posebake {

/// Moves `track`, the world position of `part` in each frame, onto the places of that part's contacts. The
/// correction is exact within a contact, and dies away over about `fade_frames` on both sides of it.
void hold_in_contacts(std::vector<Vec3>& track, const Contacts& contacts, Bone part, float fade_frames);

}  // namespace posebake
