// How well views agree, once their cameras are known.
#pragma once

#include "posebake/fuse/glance.hpp"

namespace posebake::fuse {

/// Between a subject's first witness and another, over the time in which both see the subject.
struct Agreement {
  float seconds = 0;
  float angle = 0;                   ///< Radians between the lines of sight.
  Vec3 shared_axis = Vec3::UnitY();  ///< It is square to both.
  float residual = 0;  ///< The median of the metres by which two rays to one joint miss each other.
  /// The metres by which they put the body apart, in the worst quarter of the time, and for a body that is
  /// kUsualDistance away. It is 0 unless both tell its place.
  float apart = 0;
  float drift =
      0;  ///< Metres by which standing feet creep across the picture in all, in the view where that is more.
  float turning = 0;  ///< Radians by which one's poses are turned against the other's, in the worst quarter.
};

Agreement agreement_of(const Witness& first, const Witness& other, const std::vector<Camera>& cameras);

/// Marks the stretches in which a witness misses each of the others by over `residual` metres, or follows
/// someone else. Where no two agree, the earliest witness is believed.
void mark_astray(Subject& subject, const std::vector<Camera>& cameras, float residual);

}  // namespace posebake::fuse
