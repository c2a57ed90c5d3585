// The third fit: a skeleton's root and limbs, bent to meet its contacts. A performer and a rig get the same.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/fit/hold.hpp"

namespace posebake {

struct BodyShape;

struct FeetOptions {
  bool enabled = true;
  float tolerance = 1;  ///< Scales how fast and how far a part may seem to move, and still be in a contact.
  float fade_s = 0.1F;  ///< How long a correction lasts before and after a contact.
};

/// Holds each foot and hand as `footing` has it, after Kovar, Schreiner and Gleicher 2002, and gives the
/// motion its contacts, moved over the floor to where this skeleton's parts are. Feet and hands keep their
/// world rotation, no sole goes under Y = 0, and no limb stretches. A straight leg would show an error in
/// height as a bent knee, so the pelvis takes it up. `shape`, if there is one, gives the soles.
void plant(Motion& motion, Footing footing, const BodyShape* shape = nullptr);

/// The same for the motion's own contacts.
inline void plant(Motion& motion, float fade_s, const BodyShape* shape = nullptr) {
  plant(motion, footing_of(motion.contacts, motion.frames(), fade_s), shape);
}

}  // namespace posebake
