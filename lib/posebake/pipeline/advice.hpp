// What a page offers for mending a repair that was not enough.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/preview/show.hpp"

namespace posebake {

/// A note as single repairs, without their shown frames: one for each stretch of each part of the body that
/// it names. `fps` is the input's.
std::vector<Repair> repairs_of(const Note& note, double fps);

/// "--distrust ", followed by "ID:" if others are there too. It is empty if the input does not take that
/// option, or if the person's id would not come through a shell as it stands.
std::string distrust_option(const Source& source, const std::string& person);

}  // namespace posebake
