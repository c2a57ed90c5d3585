// A file's unit and axes, from the body in it.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// Keeps what is `known` and finds the rest: the unit from the leg's length, up from how the body
/// stands, and handedness from which way the nose, toes and knees point. Where the body leaves
/// it open, the layout's usual value decides, or else a warning names the flag.
Space guess_space(const BodyView& body, const SpaceHints& known, const Layout& layout, Notes& notes);

/// Warns where the points are flat.
void check_depth(const BodyView& body, Notes& notes);

}  // namespace posebake
