#include "posebake/formats/pos_txt/reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/pos_txt/row.hpp"

namespace posebake {
namespace {

/// A title and a header may stand above the data.
constexpr int kMostTitleLines = 8;

/// Three numbers and a comma: how a pos.txt without labels differs from a table.
bool starts_with_triple(std::string_view line) {
  PosRow first;
  first.parse(line.substr(0, line.find(", ")));
  return first.count() == 3;
}

int read_start_frame(const Input& take, Notes& notes) {
  const std::filesystem::path path = start_frame_file(take.path());
  const auto most = static_cast<int>(justified_frames(static_cast<double>(take.size())));
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return 0;
  std::optional<double> frame;
  try {
    frame = parse_number(trimmed(Input(path).window()));
  } catch (const FileError&) {
    frame.reset();  // Empty or unreadable: no reason to lose the take.
  }
  if (frame && *frame >= 0 && *frame <= most && *frame == std::floor(*frame)) return static_cast<int>(*frame);
  notes.push_back(
      warning("start_frame", "bad_start_frame",
              fmt::format("{} holds no frame number from 0 to {}, and is ignored", to_utf8(path), most)));
  return 0;
}

}  // namespace

bool is_pos_txt(std::string_view head) {
  PosRow row;
  for (const std::string_view line : first_lines(head, kMostTitleLines + 1)) {
    row.parse(line);
    if (row.labelled_entries() >= 2 &&
        row.labelled_entries() >= std::min(PosRow::kEntries, row.count() / 4) / 2 &&
        row.count() <= PosRow::kLabelledNumbers)
      return true;
    if (row.count() == PosRow::kBareNumbers && starts_with_triple(line)) return true;
  }
  return false;
}

std::filesystem::path start_frame_file(const std::filesystem::path& input) {
  return input.parent_path() / "start_frame.txt";
}

Dump read_pos_txt(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Dump dump;

  PosLines lines(input);
  Sighting sighting{.position = std::vector<Vec3>(PosRow::kEntries)};
  int expected = 0;  // Numbers in a line, once the first frame has shown it.
  int titles = 0;
  bool ends_in_comma = false;
  while (const PosLine* line = lines.next()) {
    const PosRow& row = line->row;
    bool whole = row.is_whole() && (expected == 0 || row.count() == expected);
    if (dump.times.empty() && row.count() <= 1 && ++titles <= kMostTitleLines) continue;
    // A line cut inside its last number has the right count, but not the comma that the others end in.
    if (!line->was_ended && ends_in_comma && !line->ends_in_comma) whole = false;
    // One cut after 51 numbers has the count of a line without labels.
    if (expected == 0 && !row.is_labelled() && row.labelled_entries() > 4) whole = false;
    if (!whole) {
      const Location at = input.at(line->number);
      const int wanted = expected > 0 ? expected : PosRow::kLabelledNumbers;
      const std::string problem = row.problem(wanted);
      const bool is_short = row.count() < wanted || !line->was_ended;
      if (!is_short || lines.next() != nullptr) fail_at(at, "{}", problem);
      if (dump.times.empty()) fail_at(at, "is truncated: it ends within its first frame");
      notes.push_back(cut_short(at.line));
      break;
    }
    if (expected == 0) {
      expected = row.count();
      dump.expected_frames =
          static_cast<int>(std::min<std::uintmax_t>(kMaxFrames, input.size() / line->text.size() * 9 / 8));
    }
    ends_in_comma = line->ends_in_comma;
    row.copy_to(sighting);
    dump.begin_frame();
    dump.add("1", sighting);
  }
  if (dump.times.empty()) fail_at(input.at(), "holds no line of 17 points");
  // Without labels it could be any 17 joints, so the body has to show what they are.
  if (expected == PosRow::kLabelledNumbers) {
    dump.layout = "h36m-17";
    dump.space = {Axis::PosZ, Axis::NegY, Handedness::Right, 0.001F};
  }
  if (!input.path().empty()) dump.start_frame = read_start_frame(input, notes);
  return dump;
}

}  // namespace posebake
