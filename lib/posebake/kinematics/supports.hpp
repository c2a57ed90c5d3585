// The parts of a body that can bear its weight, and where that weight lies.
#pragma once

#include "posebake/core/performer.hpp"

namespace posebake {

struct Support {
  Point point;
  Bone part;     ///< The bone that starts at the point.
  float height;  ///< Metres from the point down to what the part rests on, which flesh and sole fill.

  bool is_foot() const { return on(Side::Left, part) == Bone::LeftFoot; }
};

/// Feet first, and then knees, seat, hands, elbows, back and head, for a body of that scale.
std::vector<Support> all_supports(float scale, float ankle_height);

/// Those that the performer's layout has.
std::vector<Support> supports_of(const Performer& performer);

/// For each frame, how far above the room's origin the lowest support is.
std::vector<float> clearance(const Performer& performer, const Vec3& up = Vec3::UnitY());

/// `body.middle(frame, point)` gives the middle of a pair. The shares follow the usual masses of an adult's
/// segments, each divided between the joints at its ends.
template <class Body>
Vec3 centre_of_mass(const Body& body, int frame) {
  using enum Point;
  return 0.33F * body.middle(frame, LeftHip) + 0.16F * body.middle(frame, LeftKnee) +
         0.06F * body.middle(frame, LeftAnkle) + 0.37F * body.middle(frame, LeftShoulder) +
         0.05F * body.middle(frame, LeftElbow) + 0.03F * body.middle(frame, LeftWrist);
}

}  // namespace posebake
