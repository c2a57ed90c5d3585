// What each column of a table holds.
#pragma once

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

enum class Role : std::uint8_t {
  X,
  Y,
  Z,
  TurnX,
  TurnY,
  TurnZ,
  TurnW,
  Confidence,
  Time,
  Frame,
  Id,
  Timecode,
  Score,
  Skip
};

struct Column {
  Role role = Role::Skip;
  int joint = 0;  ///< For the score of an expression, its index in kArkitNames.
};

/// A cell such as "x y z" counts as three columns.
struct Columns {
  std::vector<Column> columns;
  std::vector<std::string> joint_names;  ///< Empty for a table without a header.
  int joint_count = 0;
  double seconds_per_time = 0;
  bool quaternion_order_known = true;

  bool has(Role role) const { return std::ranges::count(columns, role, &Column::role) > 0; }
  /// Sizes `sighting` to match.
  void prepare(Sighting& sighting) const;
};

/// Puts a joint's number in its place.
inline void store(Column column, float value, Sighting& sighting) {
  if (column.role <= Role::Z) {
    sighting.position[column.joint][index_of(column.role)] = value;
  } else if (column.role <= Role::TurnW) {
    sighting.orientation[column.joint].coeffs()[index_of(column.role) - index_of(Role::TurnX)] = value;
  } else if (column.role == Role::Confidence) {
    sighting.confidence[column.joint] = value;
  }
}

/// From the names in a header; `widths` says how many numbers each cell below it holds.
/// Nothing where the names give neither joints nor a face. Throws where they give only orientations.
std::optional<Columns> columns_from_header(const std::vector<std::string_view>& names,
                                           const std::vector<int>& widths);

/// What a column that belongs to no joint seems to hold: Time if it rises, Frame if it does so in ones,
/// Id if it keeps coming back to a few whole numbers, and else Skip.
Role role_of_extra(const Grid<double>& rows, int column);

/// From a layout file that lists them.
Columns columns_from_layout(const Layout& layout);

/// From the numbers of the first rows: tries each way to lay `layouts` over them, and takes the
/// one that makes the most human bones. Throws if none does.
Columns columns_from_numbers(const Grid<double>& rows, const std::vector<Layout>& layouts);

}  // namespace posebake
