// A picture of what a conversion would give.
#pragma once

#include "posebake/pipeline/bake.hpp"

namespace posebake {

struct Preview {
  std::filesystem::path input;
  std::filesystem::path output;
  std::vector<std::filesystem::path> other_inputs;
  Settings settings;
  int poses = 8;
};

Baked preview(const Preview& request);

}  // namespace posebake
