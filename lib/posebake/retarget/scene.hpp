// Several people on their rigs, in one room.
#pragma once

#include "posebake/retarget/touches.hpp"

namespace posebake {

struct Actor {
  const Motion* motion;  ///< All are at the input's rate.
  const Rig* rig;
  Span seen;  ///< The numbers of the frames outside which the actor only holds a pose.
};

/// One for each actor. They share one scale of travel, and hands that met meet again: the bodies take up the
/// slow part of the difference, and the arms the rest.
std::vector<Staging> stage_together(const std::vector<Actor>& actors);

/// Adds the staging's wishes for the wrists to `goals`, at the rate of `on_rig`.
void add_meetings(const Staging& staging, const Motion& on_rig, const BodyShape& shape, ArmGoals& goals);

/// A track's value at a frame that need not be whole. Its ends are held.
Vec3 at_time(const std::vector<Vec3>& track, double frame);

}  // namespace posebake
