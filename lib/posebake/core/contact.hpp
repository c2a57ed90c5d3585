// A part of the body at rest on something.
#pragma once

#include <vector>

#include "posebake/core/bone.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/spans.hpp"

namespace posebake {

struct Contact {
  Bone part;  ///< The bone whose joint stays in one place: a foot's is the ankle, and Hips is the seat.
  Span frames;
  Vec3 place = Vec3::Zero();  ///< Where that joint stays.
  float ground = 0;  ///< The height of what it rests on: 0 for the floor, more for a stair or a chair.
};

/// Those of one part are in order, and do not overlap.
using Contacts = std::vector<Contact>;

/// For each of `frames`, whether `part` is in a contact.
inline std::vector<bool> resting_frames(const Contacts& contacts, Bone part, int frames) {
  std::vector<bool> rests(frames);
  for (const Contact& contact : contacts) {
    if (contact.part == part)
      std::fill(rests.begin() + contact.frames.begin, rests.begin() + contact.frames.end, true);
  }
  return rests;
}

}  // namespace posebake
