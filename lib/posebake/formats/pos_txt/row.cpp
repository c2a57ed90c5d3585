#include "posebake/formats/pos_txt/row.hpp"

#include <fast_float/fast_float.h>

#include "posebake/core/limits.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

/// The slots of Human3.6M's 32 joints that 3d-pose-baseline writes.
constexpr std::array<int, PosRow::kEntries> kLabels{0,  1,  2,  3,  6,  7,  8,  12, 13,
                                                    14, 15, 17, 18, 19, 25, 26, 27};

constexpr auto kSeparators = [] {
  std::array<bool, 256> table{};
  for (const char c : {' ', ',', '\t', ';', '"', '\0'}) table[c] = true;
  return table;
}();

bool is_separator(char c) { return kSeparators[static_cast<unsigned char>(c)]; }

}  // namespace

void PosRow::parse(std::string_view line) {
  scan(line);
  if (whole_) return;
  // Where a comma is the decimal sign it stands between two digits, which a separating one never does.
  std::string dotted(line);
  for (std::size_t at = 1; at + 1 < dotted.size(); ++at) {
    if (dotted[at] == ',' && is_digit(dotted[at - 1]) && is_digit(dotted[at + 1])) dotted[at] = '.';
  }
  PosRow other;
  other.scan(dotted);
  if (other.whole_) *this = other;
}

void PosRow::scan(std::string_view line) {
  bad_word_.clear();
  int count = 0;
  const char* end = std::to_address(line.end());
  for (const char* at = std::to_address(line.begin()); at < end; ++at) {
    if (is_separator(*at)) continue;
    float value = 0;
    const auto [after, error] = fast_float::from_chars(at + (*at == '+' ? 1 : 0), end, value);
    if (error == std::errc::invalid_argument || (after != end && !is_separator(*after))) {
      bad_word_.assign(at, std::find_if(at, end, is_separator));
      break;
    }
    if (count < kLabelledNumbers) numbers_[count] = value;
    ++count;
    if (after == end) break;
    at = after;
  }
  count_ = count;
  whole_ = bad_word_.empty() && (count_ == kBareNumbers || (is_labelled() && labelled_entries() == kEntries));
}

int PosRow::labelled_entries() const {
  int entry = 0;
  for (; entry < std::min(kEntries, (count_ + 3) / 4); ++entry) {
    const float label = numbers_[std::size_t{4} * entry];
    if (label != static_cast<float>(kLabels[entry]) && label != static_cast<float>(entry)) break;
  }
  return entry;
}

void PosRow::copy_to(Sighting& sighting) const {
  const int stride = count_ / kEntries;
  for (int entry = 0, at = stride - 3; entry < kEntries; ++entry, at += stride) {
    sighting.position[entry] = {numbers_[at], numbers_[at + 1], numbers_[at + 2]};
  }
}

std::string PosRow::problem(int expected) const {
  if (!bad_word_.empty()) return fmt::format("{} is not a number", quote(bad_word_));
  if (is_labelled() && labelled_entries() < kEntries) {
    const int entry = labelled_entries();
    return fmt::format("entry {} is labelled {}, not {}", entry + 1, numbers_[std::size_t{4} * entry],
                       kLabels[entry]);
  }
  return fmt::format("expected {} numbers (17 entries of {}), found {}", expected,
                     expected == kBareNumbers ? "x y z" : "label x y z", count_);
}

const PosLine* PosLines::next() {
  if (given_ == parsed_.filled) read_ahead();
  return given_ < parsed_.filled ? &parsed_.lines[given_++] : nullptr;
}

void PosLines::fill(Batch& batch, int wanted) {
  batch.filled = 0;
  for (std::size_t bytes = 0; batch.filled < wanted && bytes < 8 * kMaxLineBytes; ++batch.filled) {
    const auto text = lines_.next();
    if (!text) break;
    PosLine& line =
        batch.filled < size_of(batch.lines) ? batch.lines[batch.filled] : batch.lines.emplace_back();
    line.text = *text;
    line.number = lines_.number();
    line.was_ended = lines_.was_ended();
    line.ends_in_comma = trimmed(*text).ends_with(',');
    bytes += text->size();
  }
}

void PosLines::read_ahead() {
  // One thread does best on what stays in its cache; several need enough work to be worth starting.
  const int wanted = ThreadBudget::current() == 1 ? 16 : 4096;
  constexpr int kPiece = 128;
  if (waiting_.filled == 0) fill(waiting_, wanted);
  std::swap(parsed_, waiting_);
  given_ = 0;
  // The first task reads the next batch while the others parse this one.
  parallel_for(1 + (parsed_.filled + kPiece - 1) / kPiece, [&](int task) {
    if (task == 0) return fill(waiting_, wanted);
    for (int at = (task - 1) * kPiece; at < std::min(parsed_.filled, task * kPiece); ++at)
      parsed_.lines[at].row.parse(parsed_.lines[at].text);
  });
}

}  // namespace posebake
