// The third fit: a skeleton's root and limbs, bent to meet its contacts. A performer and a rig get the same.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

struct BodyShape;

struct FeetOptions {
  bool enabled = true;
  float tolerance = 1;  ///< Scales how fast and how far a part may seem to move, and still be in a contact.
  float fade_s = 0.1F;  ///< How long a correction lasts before and after a contact.
};

/// Holds each foot and hand still in `motion.contacts`, at their heights, after Kovar, Schreiner and Gleicher
/// 2002. It moves a contact over the floor to where this skeleton's part is. Feet and hands keep their world
/// rotation, no sole goes under Y = 0, and no limb stretches. A straight leg would show an error in height as
/// a bent knee, so the pelvis takes it up, and then the foot may hover by `hover` metres.
/// `shape`, if there is one, gives the soles.
void plant(Motion& motion, float fade_s, float hover = 0, const BodyShape* shape = nullptr);

}  // namespace posebake
