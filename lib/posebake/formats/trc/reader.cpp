#include "posebake/formats/trc/reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

constexpr std::size_t kLeadingCells = 2;  // The frame's number and its time.

bool starts_with_word(std::string_view line, std::string_view word) {
  return lowercase(line.substr(0, 32)).find(word) <= (line.starts_with('"') ? 1U : 0U);
}

std::string_view next_header_line(Lines& lines) {
  const auto line = lines.next();
  if (!line) fail_at(lines.at(), "is truncated: it ends within its header");
  return *line;
}

/// Returns the splitter for the rows.
Cells read_header(Lines& lines, Dump& dump) {
  std::string_view line = next_header_line(lines);
  while (!starts_with_word(line, "datarate")) line = next_header_line(lines);
  Cells cells(separator_of(line));
  std::vector<std::string> keys;
  for (const std::string_view key : cells.split(line)) keys.push_back(lowercase(key));
  const auto& values = cells.split(next_header_line(lines));
  for (std::size_t at = 0; at < std::min(keys.size(), values.size()); ++at) {
    if (keys[at] == "datarate") dump.fps = parse_cell(values[at]).value_or(0);
    if (keys[at] == "units") dump.space.metres_per_unit = unit_named(values[at]);
  }
  const auto& names = cells.split(next_header_line(lines));
  for (std::size_t at = kLeadingCells; at < names.size(); ++at) {
    if (!names[at].empty())
      dump.joint_names.push_back(blaming(lines.at(), [&] { return checked_name(names[at]); }));
  }
  if (size_of(dump.joint_names) > kMaxBones)
    fail_at(lines.at(), "there are more markers than the limit of {}", kMaxBones);
  next_header_line(lines);  // X1 Y1 Z1 ...
  return cells;
}

}  // namespace

bool is_trc(std::string_view head) {
  return std::ranges::any_of(first_lines(head, 4),
                             [](std::string_view line) { return starts_with_word(line, "pathfiletype"); });
}

Dump read_trc(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Dump dump;
  dump.times_are_frames = true;
  dump.may_hold_markers = true;
  Lines lines(input);
  Cells cells = read_header(lines, dump);
  const std::size_t expected = kLeadingCells + 3 * dump.joint_names.size();
  std::vector<double> clock;
  std::size_t bytes = 0;
  Sighting sighting{.position = std::vector<Vec3>(dump.joint_names.size())};
  while (const auto line = lines.next()) {
    const auto& row = cells.split(*line);
    if (row.size() < expected && !lines.was_ended()) {
      notes.push_back(cut_short(lines.at().line));
      break;
    }
    // Markers that are not seen are empty cells, which some writers leave off at the end of a row.
    bytes += line->size();
    if (row.size() < kLeadingCells || (clock.size() + 1) * expected > 50 * bytes + 100'000)
      fail_at(lines.at(), "expected {} cells, found {}", expected, row.size());
    blaming(lines.at(), [&] {
      for (std::size_t at = kLeadingCells; at < expected; ++at) {
        sighting.position[(at - kLeadingCells) / 3][static_cast<int>((at - kLeadingCells) % 3)] =
            at < row.size() ? static_cast<float>(cell_number(row[at])) : kNoNumber;
      }
      dump.begin_frame(cell_number(row[0]));
      clock.push_back(cell_number(row[1]));
      dump.add("1", sighting);
    });
  }
  // Frame numbers at the header's rate are exact where times are rounded. Where the times say otherwise, they
  // are right.
  const double seconds = clock.size() > 1 ? clock.back() - clock.front() : 0;
  if (seconds > 0 && !(std::abs((dump.times.back() - dump.times.front()) / seconds / dump.fps - 1) < 0.05)) {
    dump.times = std::move(clock);
    dump.fps = 0;
    dump.times_are_frames = false;
    notes.push_back(wrong_rate());
  }
  return dump;
}

}  // namespace posebake
