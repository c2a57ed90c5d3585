// Which axis of a file points up.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// The axis under which the body is best supported through the take: upright, or else balanced on what is
/// lowest, without travelling straight up. Warns where a second axis is nearly as good.
Axis guess_up(const BodyView& body, std::optional<Axis> usual, float metres_per_unit, Notes& notes);

}  // namespace posebake
