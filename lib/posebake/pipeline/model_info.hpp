// What `posebake info` says of a model.
#pragma once

#include <optional>
#include <string>

#include "posebake/formats/io/input.hpp"
#include "posebake/pipeline/bake.hpp"

namespace posebake {

/// What a file holds: a motion or joints, a rig, or both.
struct Contents {
  std::optional<Baked> baked;
  std::optional<Rig> rig;
  std::string name;
  std::string rig_format;
};

Contents contents_of(Input& input, const Settings& settings, Detail detail);

std::string info_text(const Contents& contents);
std::string info_json(const Contents& contents);

}  // namespace posebake
