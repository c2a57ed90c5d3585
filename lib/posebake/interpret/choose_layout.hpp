// Which layout a dump has.
#pragma once

#include "posebake/formats/joints/body_view.hpp"

namespace posebake {

/// Matches joints by name where the file has names, and else by their order. Throws if the file has fewer
/// joints than `layout`, or has more and they do not start with its body.
JointMatch match_layout(const Layout& layout, const Dump& dump, const Body& body);

enum class LayoutSource : std::uint8_t { Guess, User, Format };

/// Where the bones make no human body, it throws or warns. A layout that the format fixes is always believed.
/// One that the user or the joints' names give is believed if only the bones' lengths are unsteady or
/// lopsided, as they are on a poor tracker.
void check_body(const BodyView& body, const Layout& layout, LayoutSource source, Notes& notes);

/// The built-in layout that knows most of the file's names; null if none knows both hips and shoulders.
const Layout* layout_by_name(const Dump& dump);

/// The built-in layout of the file's size that makes the most human bones, or else the one that its first
/// joints have. Throws if there is none, or if two are as good.
const Layout& guess_layout(const Dump& dump, const Body& body, bool is_flat);

/// Whether a file with `count` joints can have the layout in order.
bool has_count(const Layout& layout, int count);

}  // namespace posebake
