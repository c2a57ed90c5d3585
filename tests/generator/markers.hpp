// A motion as optical capture records it.
#pragma once

#include <string>

#include "posebake/core/motion.hpp"

namespace posebake::generator {

struct Markers {
  std::vector<std::string> labels;
  Grid<Vec3> places;  ///< Millimetres, with Z up.
};

/// Plug-in Gait's markers, which have no inner knee or ankle. `prefix` goes before each label.
Markers plug_in_gait(const Motion& motion, const std::string& prefix = "");

struct C3dStyle {
  int processor = 84;  ///< 84 is Intel, 85 DEC and 86 MIPS.
  bool has_floats = true;
};

/// With one point of angles and two analogue channels besides. A NaN marker is saved as not seen.
std::string c3d(const Markers& markers, double fps, const C3dStyle& style = {});

}  // namespace posebake::generator
