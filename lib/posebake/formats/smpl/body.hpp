// SMPL's rotations on a typical skeleton. The licensed body model is not needed.
#pragma once

#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/smpl/parameters.hpp"

namespace posebake {

/// Poses the bodies of a dump that has the sightings of `reader`. `--clip` keeps one person, and without it
/// all are read.
Dump smpl_dump(Dump dump, const SmplReader& reader, const ReadOptions& options, Notes& notes);

}  // namespace posebake
