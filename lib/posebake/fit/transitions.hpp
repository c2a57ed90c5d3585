// Transitions at the cuts of a video. A character cannot jump from one pose to another: players would draw
// the frames between, and its hair and clothes would be thrown about.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

/// Spreads the jump into each of the frames `cuts` over the `reach` frames before it and the `reach` from it
/// on. The movement on both sides goes on meanwhile, and no other frame changes.
void blend_across(Motion& motion, const std::vector<int>& cuts, int reach);

/// The frames into which the hips turn faster than a body can, which are cuts whatever their cause.
std::vector<int> sudden_turns(const Motion& motion, float most_deg_per_s, Notes& notes);

}  // namespace posebake
