// The rows above a table's numbers, as one name for each column.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace posebake {

/// Whether a row holds units such as "mm" or "-", and nothing else.
bool is_row_of_units(const std::vector<std::string_view>& cells);

struct HeaderNames {
  std::vector<std::string> names;     ///< Empty for a column of angles or forces.
  std::vector<std::string> left_out;  ///< What those were called.
};

/// `lines` stand directly above the numbers. Capture programs write a joint's name once, over a row of X, Y
/// and Z, and a row of units above or below that.
HeaderNames header_names(const std::vector<std::string_view>& lines, char separator);

}  // namespace posebake
