// When a foot stands still.
#pragma once

#include <span>
#include <vector>

#include "posebake/core/motion.hpp"
#include "posebake/core/spans.hpp"

namespace posebake {

struct Footing {
  double fps = 30;
  float scale = 1;            ///< The body_scale.
  float standing_height = 0;  ///< Of the ankle of a flat foot.
  Vec3 noise = Vec3::Zero();  ///< The tracker's, which loosens every test.
  float tolerance = 1;        ///< Scales how fast and how far a standing ankle may seem to move.
};

struct Contact {
  Span frames;
  Vec3 place;  ///< The ankle's one position.
};

/// The stretches within `shot` in which the ankle is low and stays in one place. Two of them are always
/// a few frames apart, which gives the foot time to get from one to the next.
std::vector<Contact> find_contacts(std::span<const Vec3> ankle, Span shot, const Footing& footing);

/// Sets a finished motion's contacts from its own ankles.
void mark_contacts(Motion& motion);

}  // namespace posebake
