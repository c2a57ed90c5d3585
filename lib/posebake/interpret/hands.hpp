// Hands of 21 points, as rotations of the hand and the fingers.
#pragma once

#include "posebake/interpret/lens.hpp"

namespace posebake {

/// Where the file's joints hold hands: by their names, or else where the layout has them and they look like
/// hands.
std::optional<HandColumns> find_hands(const Dump& dump, const Body& main, const Layout& layout);

/// Fills each body's `hands` from those columns, unless the reader has, and adds the body's own wrists. It
/// must run while the bodies are as the file has them.
void gather_hands(Dump& dump, const JointMatch& match, const std::optional<HandColumns>& columns);

/// Turns each body's `hands` into orientations. The bodies are in posebake's space by
/// now. `lens` is that of a source on rays.
void orient_hands(Recording& recording, const std::optional<Lens>& lens, Notes& notes);

}  // namespace posebake
