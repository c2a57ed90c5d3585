// Which layout a dump has.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// Matches joints by name where the file has names, and else by their order. Throws if `layout`
/// does not fit: the joint count differs, or the bones would not be human.
JointMatch match_layout(const Layout& layout, const Dump& dump, const Body& body);

/// The built-in layout that knows most of the file's names, or else the one of its size that makes
/// the most human bones. Throws if there is none, or if two are as good.
const Layout& guess_layout(const Dump& dump, const Body& body);

/// Whether a file with `count` joints can have the layout in order.
bool has_count(const Layout& layout, int count);

}  // namespace posebake
