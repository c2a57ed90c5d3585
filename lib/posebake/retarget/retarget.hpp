// A motion on another body.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/fit/plant.hpp"

namespace posebake {

struct RetargetOptions {
  bool enabled = true;  ///< Off: rotations and scaled travel are copied, and nothing below is done.
  bool collisions = true;
  bool touches = true;
  bool feet_gap = true;
  bool soles = true;
  bool together = true;
};

/// Where something is wanted in one frame.
struct Goal {
  Vec3 place = Vec3::Zero();
  float weight = 0;  ///< From 0 for no wish to 1 for a firm one.
};

/// What the other people of a scene ask of one. An empty track asks nothing.
struct Staging {
  float travel_scale = 0;   ///< The same for everyone; 0 leaves it to the rig's leg.
  Timeline timeline;        ///< Of the tracks.
  std::vector<Vec3> shift;  ///< Of the whole body, along the floor.
  PerSide<std::vector<Goal>> wrists;
};

/// The same motion on the rig's T-pose skeleton. Limbs point where they did, travel scales with the leg, and
/// the feet are planted on the rig's own legs. A bone that the rig lacks stays at rest, and its neighbours
/// take its rotation. On a rig with a body shape the arms stay out of the body, and what touched still does.
/// The notes have the numbers of the motion's timeline.
[[nodiscard]] Motion retarget(const Motion& motion, const Rig& rig, const RetargetOptions& options = {},
                              const FeetOptions& feet = {}, const Staging& staging = {},
                              Notes* notes = nullptr);

}  // namespace posebake
