// Holding a hand or a foot in its place, as firmly as it rests there.
#pragma once

#include "posebake/core/contact.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {

/// One part, frame by frame. Both are empty where it never rests.
struct Hold {
  float at(int frame) const { return firmness.empty() ? 0 : firmness[frame]; }
  /// The weight of its not moving into `frame`, against 1 for its staying where it was seen.
  float step_weight(int frame, float fps) const;

  /// From 0, where it is free, to 1, where it is in a contact and exactly still.
  std::vector<float> firmness;
  std::vector<float> height;  ///< Where its joint is held. Empty leaves that to the fit.
};

/// What a body rests on.
struct Footing {
  /// For each of kLimbs.
  std::array<Hold, kLimbs.size()> holds;
  Contacts contacts;
  /// Metres by which a standing heel may rise, since the height of its ankle is known no better.
  float heel_play = 0;
  float fade_s = 0;  ///< How long a correction lasts before and after a contact.
};

/// The footing of a motion of which only the contacts are known.
Footing footing_of(Contacts contacts, int frames, float fade_s);

/// Stills `track`, a part's place in each frame. The correction dies away over about `fade_s` on both sides.
void hold_still(std::vector<Vec3>& track, const Hold& hold, float fade_s, float fps);

}  // namespace posebake
