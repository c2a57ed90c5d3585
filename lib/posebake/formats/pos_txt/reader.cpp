#include "posebake/formats/pos_txt/reader.hpp"

#include <fast_float/fast_float.h>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/io/quick_number.hpp"

namespace posebake {
namespace {

constexpr int kEntries = 17;
constexpr int kBareNumbers = 3 * kEntries;
constexpr int kLabelledNumbers = 4 * kEntries;
/// The slots of Human3.6M's 32 joints that 3d-pose-baseline writes.
constexpr std::array<int, kEntries> kLabels{0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 15, 17, 18, 19, 25, 26, 27};
/// A title and a header may stand above the data.
constexpr int kMostTitleLines = 8;

constexpr bool is_separator(char c) {
  constexpr std::uint64_t kBits = 1ULL << ' ' | 1ULL << ',' | 1ULL << '\t' | 1ULL << ';' | 1ULL << '"' | 1ULL;
  const auto code = static_cast<unsigned char>(c);
  return code < 64 && ((kBits >> code) & 1U) != 0;
}

/// The numbers of one line.
class Row {
 public:
  /// Whether the line is a whole frame; if not, problem() says why.
  bool parse(std::string_view line) {
    scan(line);
    if (is_whole()) return true;
    // Where a comma is the decimal sign it stands between two digits, which a separating one never does.
    std::string dotted(line);
    for (std::size_t at = 1; at + 1 < dotted.size(); ++at) {
      if (dotted[at] == ',' && is_digit(dotted[at - 1]) && is_digit(dotted[at + 1])) dotted[at] = '.';
    }
    Row other;
    other.scan(dotted);
    if (other.is_whole()) *this = other;
    return is_whole();
  }

  int count() const { return count_; }
  bool is_labelled() const { return count_ == kLabelledNumbers; }

  /// How many entries from the start carry their right label.
  int labelled_entries() const {
    int entry = 0;
    for (; entry < std::min(kEntries, (count_ + 3) / 4); ++entry) {
      const float label = numbers_[std::size_t{4} * entry];
      if (label != static_cast<float>(kLabels[entry]) && label != static_cast<float>(entry)) break;
    }
    return entry;
  }

  void copy_to(Sighting& sighting) const {
    const int stride = count_ / kEntries;
    for (int entry = 0, at = stride - 3; entry < kEntries; ++entry, at += stride) {
      sighting.position[entry] = {numbers_[at], numbers_[at + 1], numbers_[at + 2]};
    }
  }

  std::string problem(int expected) const {
    if (!bad_word_.empty()) return fmt::format("{} is not a number", quote(bad_word_));
    if (is_labelled() && labelled_entries() < kEntries) {
      const int entry = labelled_entries();
      return fmt::format("entry {} is labelled {}, not {}", entry + 1, numbers_[std::size_t{4} * entry],
                         kLabels[entry]);
    }
    return fmt::format("expected {} numbers (17 entries of {}), found {}", expected,
                       expected == kBareNumbers ? "x y z" : "label x y z", count_);
  }

 private:
  bool is_whole() const {
    return bad_word_.empty() && (count_ == kBareNumbers || (is_labelled() && labelled_entries() == kEntries));
  }

  void scan(std::string_view line) {
    count_ = 0;
    bad_word_.clear();
    const char* end = line.data() + line.size();
    for (const char* at = line.data(); at < end; ++at) {
      if (is_separator(*at)) continue;
      double value = 0;
      const char* next = end - at > kQuickNumberBytes ? quick_number(at, value) : nullptr;
      if (next == nullptr || !is_separator(*next))
        next = fast_float::from_chars(*at == '+' ? at + 1 : at, end, value).ptr;
      if (next == at || (next < end && !is_separator(*next)) || next[-1] == '+') {
        bad_word_.assign(at, std::find_if(at, end, is_separator));
        return;
      }
      if (count_ < kLabelledNumbers) numbers_[count_] = static_cast<float>(value);
      ++count_;
      if (next == end) return;
      at = next;
    }
  }

  std::array<float, kLabelledNumbers> numbers_{};
  int count_ = 0;
  std::string bad_word_;
};

/// Three numbers and a comma: how a pos.txt without labels differs from a table.
bool starts_with_triple(std::string_view line) {
  Row first;
  first.parse(line.substr(0, line.find(", ")));
  return first.count() == 3;
}

int read_start_frame(const std::filesystem::path& path, Notes& notes) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return 0;
  std::optional<double> frame;
  try {
    frame = parse_number(trimmed(Input(path).window()));
  } catch (const FileError&) {
    frame.reset();  // Empty or unreadable: no reason to lose the take.
  }
  if (frame && *frame >= 0 && *frame <= kMaxFrames && *frame == std::floor(*frame))
    return static_cast<int>(*frame);
  notes.push_back(warning(
      "start_frame", "bad_start_frame",
      fmt::format("{} holds no frame number from 0 to {}, and is ignored", to_utf8(path), kMaxFrames)));
  return 0;
}

}  // namespace

bool is_pos_txt(std::string_view head) {
  Row row;
  for (const std::string_view line : first_lines(head, kMostTitleLines + 1)) {
    row.parse(line);
    if (row.labelled_entries() >= 2 && row.labelled_entries() >= std::min(kEntries, row.count() / 4) / 2 &&
        row.count() <= kLabelledNumbers)
      return true;
    if (row.count() == kBareNumbers && starts_with_triple(line)) return true;
  }
  return false;
}

std::filesystem::path start_frame_file(const std::filesystem::path& input) {
  return input.parent_path() / "start_frame.txt";
}

Dump read_pos_txt(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Dump dump;

  Lines lines(input);
  Row row;
  Sighting sighting{.position = std::vector<Vec3>(kEntries)};
  int expected = 0;  // Numbers in a line, once the first frame has shown it.
  int titles = 0;
  bool ends_in_comma = false;
  while (const auto line = lines.next()) {
    bool whole = row.parse(*line) && (expected == 0 || row.count() == expected);
    if (dump.times.empty() && row.count() <= 1 && ++titles <= kMostTitleLines) continue;
    // A line cut inside its last number has the right count, but not the comma that the others end in.
    if (!lines.was_ended() && ends_in_comma && !trimmed(*line).ends_with(',')) whole = false;
    // One cut after 51 numbers has the count of a line without labels.
    if (expected == 0 && !row.is_labelled() && row.labelled_entries() > 4) whole = false;
    if (!whole) {
      const Location at = lines.at();
      const int wanted = expected > 0 ? expected : kLabelledNumbers;
      const std::string problem = row.problem(wanted);
      const bool is_short = row.count() < wanted || !lines.was_ended();
      if (!is_short || lines.next()) fail_at(at, "{}", problem);
      if (dump.times.empty()) fail_at(at, "is truncated: it ends within its first frame");
      notes.push_back(cut_short(at.line));
      break;
    }
    if (expected == 0) {
      expected = row.count();
      dump.expected_frames =
          static_cast<int>(std::min<std::uintmax_t>(kMaxFrames, input.size() / line->size() * 9 / 8));
    }
    ends_in_comma = trimmed(*line).ends_with(',');
    row.copy_to(sighting);
    dump.begin_frame();
    dump.add("1", sighting);
  }
  if (dump.times.empty()) fail_at(input.at(), "holds no line of 17 points");
  // Without labels it could be any 17 joints, so the body has to show what they are.
  if (expected == kLabelledNumbers) {
    dump.layout = "h36m-17";
    dump.space = {Axis::PosZ, Axis::NegY, Handedness::Right, 0.001F};
  }
  if (!input.path().empty()) dump.start_frame = read_start_frame(start_frame_file(input.path()), notes);
  return dump;
}

}  // namespace posebake
