#include "posebake/formats/table/reader.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/formats/table/columns.hpp"
#include "posebake/formats/table/header_rows.hpp"
#include "posebake/formats/table/timecode.hpp"

namespace posebake {
namespace {

using Row = std::vector<std::string_view>;

/// Titles, a header, and frames in which nobody was seen yet may stand above the first full row.
constexpr std::size_t kSampledLines = 400;
constexpr int kFewestNumbers = 24;
/// However long its rows are, a table's shape is taken from at least this many.
constexpr std::size_t kFewestSampledLines = 12;

bool is_comment(std::string_view line) { return line.starts_with('#') || line.starts_with("//"); }

/// How many numbers a cell holds: 1 also for a word, a time or nothing.
int width_of(std::string_view cell) {
  const Row parts = parts_of(cell);
  return std::ranges::all_of(parts, [](std::string_view part) { return parse_cell(part).has_value(); })
             ? size_of(parts)
             : 1;
}

/// Counts up to `enough`. A header such as pandas' "0,1,2,3" has none.
int numbers_in(std::string_view line, int enough) {
  Cells cells(separator_of(line));
  int count = 0;
  bool counts_up = true;
  for (const std::string_view cell : cells.split(line)) {
    for (const std::string_view part : parts_of(cell)) {
      const std::optional<double> number = parse_cell(part);
      if (!number || part.empty()) continue;
      counts_up &= *number == count;
      if (++count >= enough) return counts_up ? 0 : count;
    }
  }
  return counts_up ? 0 : count;
}

/// What the start of the file shows of the table.
struct TableShape {
  char separator = ',';
  std::size_t first_data_line = 0;  ///< Among the lines that are not blank.
  std::vector<int> widths;          ///< Of each cell.
  HeaderNames header;
  Grid<double> sample;
};

/// A row's cells, with those that hold several numbers taken apart. Absent ones are empty.
void flatten(const Row& cells, const std::vector<int>& widths, Row& flat) {
  flat.clear();
  for (std::size_t cell = 0; cell < widths.size(); ++cell) {
    const std::string_view text = cell < cells.size() ? cells[cell] : "";
    if (widths[cell] == 1) {
      flat.push_back(text);
      continue;
    }
    const Row parts = parts_of(text);
    if (size_of(parts) != widths[cell] && !parse_cell(text))
      fail("expected {} numbers in the cell {}", widths[cell], quote(text));
    for (int part = 0; part < widths[cell]; ++part)
      flat.push_back(size_of(parts) == widths[cell] ? parts[part] : "");
  }
}

TableShape shape_of(std::string_view head) {
  Row lines = first_lines(head, kSampledLines);
  if (lines.size() > 2) lines.pop_back();  // It may be cut.
  const auto full = std::ranges::find_if(lines, [](std::string_view line) {
    return !is_comment(line) && numbers_in(line, kFewestNumbers) >= kFewestNumbers &&
           !is_row_of_units(Cells(separator_of(line)).split(line));
  });
  if (full == lines.end()) fail("has no row of numbers near its start");
  TableShape shape{separator_of(*full), static_cast<std::size_t>(full - lines.begin())};
  Cells cells(shape.separator);

  std::vector<bool> is_label;
  for (const std::string_view cell : cells.split(*full))
    is_label.push_back(!parse_time(cell) && width_of(cell) == 1);

  // Above the first full row: rows with a time, perhaps a label and nothing else, then the header.
  while (shape.first_data_line > 0) {
    std::string_view line = lines[shape.first_data_line - 1];
    const Row above = cells.split(line);
    bool is_data = !is_comment(line) && above.size() > 1 &&
                   std::ranges::count(above, "") * 2 > size_of(above) && !is_row_of_units(above);
    for (std::size_t cell = 0; cell < above.size(); ++cell)
      is_data &= parse_time(above[cell]).has_value() || (cell < is_label.size() && is_label[cell]);
    if (!is_data) break;
    --shape.first_data_line;
  }
  shape.header = header_names(
      {lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(shape.first_data_line)}, shape.separator);
  const std::vector<std::string>& names = shape.header.names;
  std::size_t first_size = 0;
  for (auto line = full; line != lines.end() && line - full < 20; ++line) {
    const Row& row = cells.split(*line);
    if (line == full) first_size = row.size();
    if (row.size() > first_size) break;  // A bad row, which is reported once the rows are read.
    std::size_t used = row.size();
    while (used > 0 && row[used - 1].empty() && (used > names.size() || names[used - 1].empty())) --used;
    shape.widths.resize(std::max(shape.widths.size(), used), 1);
    for (std::size_t cell = 0; cell < used; ++cell)
      shape.widths[cell] = std::max(shape.widths[cell], width_of(row[cell]));
  }

  Row flat;
  for (auto line = full; line != lines.end() && shape.sample.rows() < 60; ++line) {
    try {
      flatten(cells.split(*line), shape.widths, flat);
    } catch (const Error&) {
      continue;  // Reported with its line number, once the rows are read.
    }
    std::vector<double> numbers;
    for (const std::string_view cell : flat) numbers.push_back(parse_time(cell).value_or(kNoTime));
    if (shape.sample.empty()) shape.sample = Grid<double>(size_of(numbers));
    shape.sample.append(numbers);
  }
  return shape;
}

Columns columns_of(const TableShape& shape, const ReadOptions& options, Notes& notes) {
  const std::vector<Layout> layouts =
      options.layout == "auto" ? built_in_layouts() : std::vector{load_layout(options.layout)};
  if (!layouts.front().joint_columns.empty()) {
    Columns listed = columns_from_layout(layouts.front());
    if (size_of(listed.columns) > shape.sample.columns())
      fail("has {}, and the layout lists {}", counted(shape.sample.columns(), "column"),
           listed.columns.size());
    listed.columns.resize(shape.sample.columns());
    return listed;
  }
  const std::vector<std::string>& names = shape.header.names;
  if (2 * names.size() > shape.widths.size()) {
    if (auto named = columns_from_header({names.begin(), names.end()}, shape.widths)) {
      for (int column = 0; column < size_of(named->columns); ++column) {
        Role& role = named->columns[column].role;
        if (role == Role::Id && role_of_extra(shape.sample, column) == Role::Frame)
          role = Role::Skip;  // It numbers the rows.
      }
      std::vector<std::string> unused = shape.header.left_out;
      for (std::size_t cell = 0, column = 0; cell < std::min(names.size(), shape.widths.size());
           column += shape.widths[cell++]) {
        if (named->columns[column].role == Role::Skip && !names[cell].empty())
          unused.emplace_back(names[cell]);
      }
      note_left_out("column", unused, notes);
      return std::move(*named);
    }
  }
  Columns guessed = columns_from_numbers(shape.sample, layouts);
  std::vector<std::string> extras;
  for (const auto& [role, name] : {std::pair{Role::Time, "times"},
                                   {Role::Frame, "frame numbers"},
                                   {Role::Id, "body ids"},
                                   {Role::Confidence, "confidences"},
                                   {Role::TurnW, "quaternions"}}) {
    if (guessed.has(role)) extras.emplace_back(name);
  }
  notes.push_back({"read", "guessed_columns",
                   fmt::format("columns taken as {} joints{}{}", guessed.joint_count,
                               extras.empty() ? "" : " with ", joined(extras))});
  return guessed;
}

void add_row(const Row& flat, const Columns& columns, bool has_body, Sighting& sighting, Timecodes& timecodes,
             Dump& dump) {
  double time = kNoTime;
  std::optional<std::string> id;
  std::optional<std::string_view> timecode;
  for (std::size_t at = 0; at < flat.size(); ++at) {
    const Column column = columns.columns[at];
    if (column.role <= Role::Confidence) {
      store(column, static_cast<float>(cell_number(flat[at])), sighting);
    } else if (column.role == Role::Score) {
      sighting.face.set_score(column.joint, static_cast<float>(cell_number(flat[at])));
    } else if (column.role == Role::Timecode) {
      timecode = flat[at];
    } else if (column.role == Role::Id) {
      id = flat[at];
    } else if (column.role == (dump.times_are_frames ? Role::Frame : Role::Time)) {
      const std::optional<double> read = parse_time(flat[at]);
      if (!read) fail("{} is not a time", quote(flat[at]));
      time = *read;
    }
  }
  // A timecode counts only in a table that has no other clock, and one person.
  if (timecode && !id && dump.times_are_frames && columns.has(Role::Score)) timecodes.add(*timecode);
  if (id) {
    dump.continue_frame(*id, time);
  } else {
    dump.begin_frame(time);
  }
  if (!has_body || id == "") return;
  columns.joint_count > 0 ? dump.add(id.value_or("1"), sighting)
                          : dump.add_face(id.value_or("1"), sighting.face);
}

}  // namespace

bool is_table(std::string_view head) {
  return !is_binary(head) && std::ranges::any_of(first_lines(head, kSampledLines), [](std::string_view line) {
    return numbers_in(line, kFewestNumbers) >= kFewestNumbers;
  });
}

Dump read_table(Input& input, const ReadOptions& options, Notes& notes) {
  while (input.window().size() < kFewestSampledLines * kMaxLineBytes &&
         first_lines(input.window(), kFewestSampledLines).size() < kFewestSampledLines && input.extend())
    continue;
  const TableShape shape = shape_of(input.window());
  const Columns columns = columns_of(shape, options, notes);
  Dump dump;
  for (const std::string& name : columns.joint_names) dump.joint_names.push_back(checked_name(name));
  dump.seconds_per_time = columns.seconds_per_time;
  dump.quaternion_order_known = columns.quaternion_order_known;
  dump.times_are_frames = !columns.has(Role::Time);
  Sighting sighting;
  columns.prepare(sighting);

  Lines lines(input);
  for (std::size_t skipped = 0; skipped < shape.first_data_line; ++skipped) lines.next();
  Cells cells(shape.separator);
  Timecodes timecodes;
  Row flat;
  while (const auto line = lines.next()) {
    if (is_comment(*line)) continue;
    const Row& row = cells.split(*line);
    const auto filled = static_cast<std::size_t>(
        std::find_if(row.rbegin(), row.rend(), [](std::string_view cell) { return !cell.empty(); }).base() -
        row.begin());
    // A row of no more than a time and an id is a frame in which nobody was seen.
    const bool is_short = row.size() < shape.widths.size() && (filled > 3 || !lines.was_ended());
    if (is_short || filled > shape.widths.size()) {
      const Location at = lines.at();
      const std::size_t found = row.size();
      if (!is_short || lines.next() || dump.times.empty())
        fail_at(at, "expected {} cells, found {}", shape.widths.size(), found);
      notes.push_back(cut_short(at.line));
      break;
    }
    try {
      flatten(row, shape.widths, flat);
      add_row(flat, columns, row.size() >= shape.widths.size(), sighting, timecodes, dump);
    } catch (const Error& error) {
      if (lines.was_ended() || dump.times.empty()) throw FileError(lines.at(), error.what());
      notes.push_back(cut_short(lines.at().line));
    }
  }
  if (std::vector<double> seconds = timecodes.seconds(); seconds.size() == dump.times.size()) {
    dump.times = std::move(seconds);
    dump.seconds_per_time = 1;
  }
  return dump;
}

}  // namespace posebake
