#include "posebake/formats/pos_txt/row.hpp"

#include <fast_float/fast_float.h>

#include <bit>
#include <cstring>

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

/// Up to eight digits, which are looked at together as the bytes of one word.
struct DigitRun {
  explicit DigitRun(const char* at) {
    constexpr std::uint64_t kEachByte = 0x0101010101010101;
    std::memcpy(&digits, at, sizeof digits);
    digits ^= '0' * kEachByte;
    count = std::countr_zero(((digits + (0x80 - 10) * kEachByte) | digits) & (0x80 * kEachByte)) / 8;
  }

  /// Neighbours are joined into pairs, fours and then all eight. It needs at least one digit.
  std::uint64_t value() const {
    std::uint64_t sum = digits << (64 - 8 * count);
    sum = (sum * 10 + (sum >> 8U)) & 0x00FF00FF00FF00FF;
    sum = (sum * 100 + (sum >> 16U)) & 0x0000FFFF0000FFFF;
    return (sum * 10'000 + (sum >> 32U)) & 0xFFFFFFFF;
  }

  std::uint64_t digits = 0;
  int count;
};

/// 3d-pose-baseline prints 16 digits, of which a float holds half, and parsing them all took a seventh of a
/// conversion. This reads eight decimals of such a number and returns its end, or null for any other
/// spelling.
const char* read_plain_number(const char* at, const char* end, float& value) {
  constexpr std::ptrdiff_t kMostBytesSeen = 26;
  static constexpr std::array kPlaces{1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
  if (end - at < kMostBytesSeen) return nullptr;
  const bool is_negative = *at == '-';
  const DigitRun whole(at += is_negative ? 1 : 0);
  if (whole.count == 0) return nullptr;
  auto number = static_cast<double>(static_cast<std::int64_t>(whole.value()));
  at += whole.count;
  if (*at == '.') {
    const DigitRun decimals(++at);
    if (decimals.count == 0 || (decimals.count == 8 && number == 0)) return nullptr;
    number += static_cast<double>(static_cast<std::int64_t>(decimals.value())) * kPlaces[decimals.count];
    at += decimals.count;
    at += DigitRun(at).count;
  }
  value = static_cast<float>(number * (is_negative ? -1 : 1));
  return is_separator(*at) ? at : nullptr;
}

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
    const char* after = read_plain_number(at, end, value);
    if (after == nullptr) {
      const auto parsed = fast_float::from_chars(at + (*at == '+' ? 1 : 0), end, value);
      after = parsed.ptr;
      if (parsed.ec == std::errc::invalid_argument || (after != end && !is_separator(*after))) {
        bad_word_.assign(at, std::find_if(at, end, is_separator));
        break;
      }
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
