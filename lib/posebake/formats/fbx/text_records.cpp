// Text FBX, in which a record reads `Name: value, value { children }` and an array `*3 { a: 1,2,3 }`.
#include <algorithm>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/record.hpp"

namespace posebake {
namespace {

/// From this version on, a curve's slopes are written as the bits of their floats.
constexpr std::int64_t kFirstVersionWithBits = 7200;

class FbxTextParser {
 public:
  explicit FbxTextParser(std::string_view text) : whole_(text), rest_(text) {}

  /// Reads records up to the closing brace, or at a depth of 0 to the end.
  void read_children(FbxRecord& parent, int depth) {
    if (depth > kMaxJsonDepth)
      refuse(fmt::format("records are nested deeper than the limit of {}", kMaxJsonDepth));
    while (depth > 0 ? !take('}') : next() != 0) {
      FbxRecord& record = parent.children.emplace_back(FbxRecord{word()});
      if (record.name.empty() || !rest_.starts_with(':') || !take(':'))
        refuse("expected the name of a record and a colon");
      read_values(record);
      if (take('{')) read_children(record, depth + 1);
      if (record.name == "FBXVersion" && version_ == 0) check_fbx_version(version_ = record.value().whole());
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    if (rest_.empty()) fail("is truncated: it ends within a record");
    fail("line {}: {}", 1 + std::ranges::count(whole_.substr(0, whole_.size() - rest_.size()), '\n'), cause);
  }

  std::string_view cut(std::size_t count) {
    const std::string_view part = rest_.substr(0, count);
    rest_.remove_prefix(part.size());
    return part;
  }

  /// The first character after blanks and comments; 0 at the end.
  char next() {
    while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == ';'))
      cut(rest_[0] == ';' ? rest_.find_first_of("\r\n") : 1);
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool take(char wanted) { return next() == wanted && !cut(1).empty(); }

  std::string_view word() {
    next();
    return cut(rest_.find_first_of(" \t\r\n,:;{}\""));
  }

  std::string_view until(char end) {
    const std::string_view part = cut(rest_.find(end));
    if (cut(1).empty()) refuse("");
    return part;
  }

  void read_values(FbxRecord& record) {
    count_item();
    // Values start on the line of their name, and an embedded file's start with a comma.
    cut(rest_.find_first_not_of(" \t"));
    if (rest_.find_first_of("\r\n;{}") == 0) return;
    take(',');
    do {
      count_item();
      record.values.push_back(value(record.name == "KeyAttrDataFloat" && version_ >= kFirstVersionWithBits));
    } while (take(','));
  }

  FbxValue value(bool holds_bits) {
    if (take('"')) return {'S', until('"')};
    if (!take('*')) return {FbxValue::kWord, word()};
    const double count = parse_number(word()).value_or(-1);
    if (!take('{')) refuse("expected an array");
    std::string_view numbers = until('}');
    numbers = trimmed(numbers.substr(std::min(numbers.find(':'), numbers.size() - 1) + 1));
    if (const bool fits = count >= 0 && count <= static_cast<double>(numbers.size()); !fits)
      refuse("an array is shorter than it says");
    check_fbx_elements(static_cast<std::size_t>(count), elements_);
    return {holds_bits ? FbxValue::kListOfBits : FbxValue::kList, numbers, static_cast<std::uint32_t>(count)};
  }

  void count_item() {
    if (++items_ > kMaxFbxItems) fail("has more records and values than the limit of {}", kMaxFbxItems);
  }

  std::string_view whole_;
  std::string_view rest_;
  std::int64_t version_ = 0;
  std::size_t items_ = 0;
  std::size_t elements_ = 0;
};

}  // namespace

FbxRecord parse_text_fbx(std::string_view text) {
  FbxRecord root;
  FbxTextParser(text).read_children(root, 0);
  return root;
}

}  // namespace posebake
