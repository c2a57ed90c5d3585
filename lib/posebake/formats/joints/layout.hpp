// A tracker's joints, in its own order, mapped onto posebake's points. Layouts are data: see data/layouts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "posebake/core/recording.hpp"

namespace posebake {

struct LayoutJoint {
  std::string name;
  std::optional<Point> point;  ///< Empty for a joint that posebake has no use for.
};

struct Layout {
  std::string name;
  std::string description;
  std::vector<LayoutJoint> joints;
};

Layout parse_layout(std::string_view json, const std::string& file);

const std::vector<Layout>& built_in_layouts();

/// Null where no built-in layout has that name.
const Layout* built_in_layout(std::string_view name);

}  // namespace posebake
