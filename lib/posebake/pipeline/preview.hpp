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
  std::string overlay;   ///< "none", "skeleton", "input" or "both"; empty for what suits the body.
  bool compare = false;  ///< The take also stands there without any clean-up.
};

Baked preview(const Preview& request);

}  // namespace posebake
