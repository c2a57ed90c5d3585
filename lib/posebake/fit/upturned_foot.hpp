// A foot behind a lying shin, whose toes would go through the floor.
#pragma once

#include "posebake/core/motion.hpp"

namespace posebake {

/// In each stretch in which the foot is upside down, turns it until it fits over the floor: onto its instep,
/// as behind someone who kneels, or where it is hardly past upright onto its toes, as in a push-up.
void lay_upturned_foot(Motion& motion, Side side);

}  // namespace posebake
