// The cells of a line of a table, as spreadsheets and recorders write them.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace posebake {

class Cells {
 public:
  /// A space stands for any run of white space.
  explicit Cells(char separator) : separator_(separator) {}

  /// Trimmed, unquoted, and without commas between thousands. A separator within quotes or brackets does not
  /// count. Valid until the next call.
  const std::vector<std::string_view>& split(std::string_view line);

 private:
  char separator_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> rewritten_;
};

/// The separator that a row of numbers uses.
char separator_of(std::string_view row);

/// A decimal comma is taken for a point. An empty cell, "NA", "null" and their like are NaN.
std::optional<double> parse_cell(std::string_view cell);
/// The same, but throws on anything else.
double cell_number(std::string_view cell);

/// The parts of a cell such as "1 2 3" or "(1, 2, 3)"; else the cell alone.
std::vector<std::string_view> parts_of(std::string_view cell);

/// A number, or the seconds of "0 days 00:01:02.5", "01:02.5" or "2020-01-31T12:00:00.25Z".
std::optional<double> parse_time(std::string_view cell);

}  // namespace posebake
