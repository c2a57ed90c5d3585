#include "posebake/formats/table/header_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "posebake/core/text.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::array<std::string_view, 15> kUnits{"",   "-",  "--", "\u2014", "s",     "sec",    "ms",  "m",
                                                  "cm", "mm", "in", "px",     "frame", "frames", "unit"};
constexpr std::array<std::string_view, 8> kOtherUnits{"deg", "degree", "degrees", "rad",
                                                      "n",   "nmm",    "n.mm",    "w"};

std::string unit_of(std::string_view cell) { return lowercase(parts_of(cell).front()); }

bool is_axis(std::string_view cell) {
  return cell.size() == 1 && std::string_view("xyzXYZ").find(cell[0]) != std::string_view::npos;
}

}  // namespace

bool is_row_of_units(const Row& cells) {
  return std::ranges::any_of(cells, [](std::string_view cell) { return !cell.empty(); }) &&
         std::ranges::all_of(cells, [](std::string_view cell) {
           const std::string unit = unit_of(cell);
           return std::ranges::count(kUnits, unit) + std::ranges::count(kOtherUnits, unit) > 0;
         });
}

HeaderNames header_names(const Row& lines, char separator) {
  Cells cells(separator);
  std::vector<std::string> units;
  std::vector<std::string> axes;
  HeaderNames result;
  for (auto line = lines.rbegin(); line != lines.rend() && result.names.empty(); ++line) {
    const Row& row = cells.split(line->substr(line->starts_with('#') ? 1 : 0));
    const bool has_more = line + 1 != lines.rend();
    if (has_more && units.empty() && is_row_of_units(row)) {
      units.assign(row.begin(), row.end());
    } else if (has_more && axes.empty() && 2 * std::ranges::count_if(row, is_axis) > std::ssize(row)) {
      axes.assign(row.begin(), row.end());
    } else {
      result.names.assign(row.begin(), row.end());
    }
  }
  result.names.resize(std::max(result.names.size(), axes.size()));
  std::string joint;
  for (std::size_t column = 0; column < result.names.size(); ++column) {
    std::string& name = result.names[column];
    const std::string axis = column < axes.size() ? axes[column] : "";
    if (!name.empty() || !is_axis(axis)) joint = name.substr(axis.empty() ? 0 : name.rfind(':') + 1);
    name = axis.empty() ? joint : fmt::format("{} {}", joint, axis);
    if (column >= units.size() || std::ranges::count(kOtherUnits, unit_of(units[column])) == 0) continue;
    if (result.left_out.empty() || result.left_out.back() != joint) result.left_out.push_back(joint);
    name.clear();
  }
  return result;
}

}  // namespace posebake
