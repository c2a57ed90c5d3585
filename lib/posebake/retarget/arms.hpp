// The fourth fit: the arms of a rig, out of its body and onto what they touch.
#pragma once

#include "posebake/retarget/touches.hpp"

namespace posebake {

/// Turns the shoulders and the elbows as little and as smoothly as meets the goals and, if `avoids_body`,
/// keeps forearms and hands out of the volumes. An arm whose hand is planted stays. The notes say what was
/// moved, and in which frames an arm is still inside.
void fit_arms(Motion& motion, const BodyShape& shape, const ArmGoals& goals, bool avoids_body, Notes& notes);

}  // namespace posebake
