#include "posebake/formats/json/records.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/tree/keys.hpp"

namespace posebake {
namespace {

enum CharClass : std::uint8_t { kLiteral, kSpace, kQuote, kOpen, kClose, kSeparator };

constexpr auto kCharClasses = [] {
  std::array<CharClass, 256> kinds{};
  for (const char c : {' ', '\t', '\r', '\n', '\0'}) kinds[c] = kSpace;
  kinds['"'] = kQuote;
  kinds['['] = kinds['{'] = kOpen;
  kinds[']'] = kinds['}'] = kClose;
  kinds[','] = kinds[':'] = kSeparator;
  return kinds;
}();

CharClass kind_of(char c) { return kCharClasses[static_cast<unsigned char>(c)]; }

/// Indented files are mostly spaces, so they go eight at a time.
const char* skip_space(const char* at, const char* end, long& line) {
  for (; at < end && kind_of(*at) == kSpace; ++at) {
    line += *at == '\n' ? 1 : 0;
    while (end - at > 8 && std::memcmp(at + 1, "        ", 8) == 0) at += 8;
  }
  return at;
}

/// Past the closing quote of the string that starts at `at`; `end` if it has none.
const char* skip_string(const char* at, const char* end) {
  for (++at; at < end; ++at) {
    if (*at == '"') return at + 1;
    if (*at == '\\') ++at;
    if (at == end) break;
  }
  return end;
}

struct Scan {
  int depth = 0;
  bool done = false;
  bool after_literal = false;
  long line = 0;
};

/// Copies whole tokens of `text` until a value is complete, and returns how many bytes it used.
/// A token that touches the end may go on in the next block, and is left unless `text` is the last.
std::size_t scan_tokens(std::string_view text, bool last, Scan& scan, std::string& out) {
  const char* end = text.data() + text.size();
  const char* at = text.data();
  while (!scan.done && (at = skip_space(at, end, scan.line)) < end) {
    const CharClass kind = kind_of(*at);
    const char* next = kind == kQuote ? skip_string(at, end) : at + 1;
    while (kind == kLiteral && next < end && kind_of(*next) == kLiteral) ++next;
    if (next == end && !last && kind != kClose) break;

    if (kind == kLiteral) {
      if (scan.after_literal) out += ' ';  // Two numbers must not become one.
      const char first = *at == '-' && next - at > 1 ? at[1] : *at;
      if (first == 'N' || first == 'I' || std::string_view(at, next) == "nan") {
        out += "null";
      } else {
        out.append(at, next - at);
      }
    } else if (kind == kQuote) {
      out.append(at, next - at);
    } else {
      out += *at;
      scan.depth += kind == kOpen ? 1 : kind == kClose ? -1 : 0;
      if (scan.depth > kMaxJsonDepth) break;
    }
    scan.after_literal = kind == kLiteral;
    scan.done = scan.depth <= 0;
    at = next;
  }
  return at - text.data();
}

/// Whether a file that starts with '[' is one list of frames, as against a frame on each line.
bool is_one_list(std::string_view head) {
  Scan scan;
  std::string first;
  const std::size_t used = scan_tokens(head, false, scan, first);
  const bool list_of_points =
      (first.size() > 2 && first.starts_with("[[") && kind_of(first[2]) == kLiteral) ||
      (scan.done && first.starts_with(R"([{"x":)") && first.rfind('[') == 0);
  return !list_of_points && (!scan.done || trimmed(head.substr(used)).empty());
}

/// A numbered member that is smaller than this may be a joint.
constexpr std::ptrdiff_t kFewestCommas = 24;
/// A list that ends within so many bytes is read with the object around it, which may be one frame.
constexpr std::size_t kShortListBytes = 16384;

}  // namespace

JsonRecords::JsonRecords(Input& input) : input_(input) {
  one_list_ = peek() == '[' && is_one_list(input.window());
}

std::optional<std::string> JsonRecords::only_value(Input& input) {
  JsonRecords records(input);
  std::string value;
  if (!records.copy_value(value)) return std::nullopt;
  if (records.peek() != '\0')
    fail_at(input.at(records.line_),
            "holds more than one JSON value, but each file of a folder is one frame");
  return value;
}

char JsonRecords::peek() {
  do {
    const std::string_view text = input_.window();
    input_.consume(skip_space(text.data(), text.data() + text.size(), line_) - text.data());
  } while (input_.window().empty() && input_.extend());
  return input_.window().empty() ? '\0' : input_.window().front();
}

void JsonRecords::expect(char wanted) {
  const char found = peek();
  if (found == '\0') return;
  if (found != wanted)
    fail_at(input_.at(line_), "is not valid JSON: expected '{}', found {}", wanted,
            quote(input_.window().substr(0, 12)));
  input_.consume(1);
}

bool JsonRecords::copy_value(std::string& out) {
  const std::size_t before = out.size();
  Scan scan{.line = line_};
  for (bool last = false;; last = !input_.extend()) {
    input_.consume(scan_tokens(input_.window(), last, scan, out));
    line_ = scan.line;
    if (scan.depth > kMaxJsonDepth)
      fail_at(input_.at(line_), "the JSON is nested deeper than the limit of {}", kMaxJsonDepth);
    if (scan.done) return true;
    if (out.size() - before > kMaxRecordBytes || input_.window().size() > kMaxLineBytes) {
      fail_at(at(), "a JSON value is larger than the limit of {} MiB, or {} MiB for a string",
              kMaxRecordBytes >> 20U, kMaxLineBytes >> 20U);
    }
    if (last) break;
  }
  cut_short_ = true;
  return false;
}

/// Gathers the members of a top-level object, until it ends or its frames start. An object that ends
/// without frames is a record itself.
bool JsonRecords::next_in_object(std::string& record) {
  for (std::string key; peek() != '}'; key.clear()) {
    if (!members_.empty() || object_had_frames_) expect(',');
    if (!copy_value(key)) return false;
    expect(':');
    const std::string_view name = std::string_view(key).substr(1, key.size() - 2);
    if (peek() == '[' && !object_had_frames_ && tree_key(name) == TreeKey::Frames && !is_short_list()) {
      input_.consume(1);
      in_list_ = object_had_frames_ = true;
      return !members_.empty() && take_members(record, Part::Members);
    }
    const long line = line_;
    const std::size_t start = members_.size();
    if (!copy_value(members_.append(members_.empty() ? "" : ",").append(key).append(":"))) return false;
    const std::optional<NumberedKey> number = numbered_key(name);
    if (number && number->of != NumberedKey::Of::Person &&
        (object_had_frames_ || std::count(members_.begin() + static_cast<std::ptrdiff_t>(start),
                                          members_.end(), ',') > kFewestCommas)) {
      record_line_ = line;
      object_had_frames_ = true;
      return take_members(record, Part::Members);
    }
  }
  input_.consume(1);
  in_object_ = false;
  if (object_had_frames_) return take_members(record, Part::Members);
  return take_members(record, is_first_ && peek() == '\0' ? Part::Whole : Part::Item);
}

bool JsonRecords::take_members(std::string& record, Part part) {
  record.assign("{").append(members_) += '}';
  members_.clear();
  part_ = part;
  return true;
}

bool JsonRecords::is_short_list() {
  while (input_.window().size() < kShortListBytes && input_.extend()) continue;
  Scan scan;
  std::string list;
  scan_tokens(input_.window().substr(0, kShortListBytes), false, scan, list);
  return scan.done;
}

bool JsonRecords::next(std::string& record) {
  record.clear();
  is_first_ = !std::exchange(has_begun_, true);
  part_ = Part::Item;
  while (!cut_short_) {
    if (in_object_ && !in_list_) {
      if (next_in_object(record)) return true;
      continue;
    }
    if (peek() == ',') input_.consume(1);  // Recorders that append frames also leave one after the last.
    const char first = peek();
    if (first == '\0') {
      cut_short_ = in_list_;
      break;
    }
    record_line_ = line_;
    if (in_list_ ? first == ']' : one_list_ && first == '[') {
      in_list_ = !in_list_;
      input_.consume(1);
    } else if (!in_list_ && first == '{') {
      input_.consume(1);
      in_object_ = true;
      object_had_frames_ = false;
      members_.clear();
    } else {
      return copy_value(record);
    }
  }
  return false;
}

}  // namespace posebake
