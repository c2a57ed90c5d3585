// SMPL's rotations on a typical skeleton. The licensed body model is not needed.
#pragma once

#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/smpl/parameters.hpp"

namespace posebake {

struct SmplPerson {
  std::string id;
  SmplParameters parameters;
};

/// `up` is the file's up axis if the user has given it. AMASS holds optical capture, usually with Z up.
Dump smpl_dump(std::vector<SmplPerson> people, std::optional<Axis> up, bool is_amass, Notes& notes);

}  // namespace posebake
