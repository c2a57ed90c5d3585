// What was detected and repaired, in words for a terminal.
#pragma once

#include "posebake/pipeline/bake.hpp"

namespace posebake {

std::string name_of(Travel travel);

/// "3-5, 9, 12-40", cut short after a few.
std::string spans_text(const std::vector<Span>& spans);

/// The shared notes and every take's. Where there are several takes, a note's text names its person.
Notes all_notes(const Baked& baked);

/// "pos-txt, 300 frames at 30 fps".
std::string source_text(const Source& source);

/// Several lines, for `info`.
std::string info_text(const Baked& baked);

/// Returns the label of the person whose first id this is.
std::string person_label(const Source& source, const std::string& id);

}  // namespace posebake
