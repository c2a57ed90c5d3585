#include "posebake/formats/table/cells.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

constexpr std::string_view kOpeners = "\"([<{";
constexpr std::string_view kClosers = "\")]>}";

/// Whether each comma has a digit on both sides, and no word has two: "1,5 2,25".
bool has_only_decimal_commas(std::string_view text) {
  bool word_has_comma = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_space(text[at])) word_has_comma = false;
    if (text[at] != ',') continue;
    if (word_has_comma || at == 0 || at + 1 == text.size() || !is_digit(text[at - 1]) ||
        !is_digit(text[at + 1]))
      return false;
    word_has_comma = true;
  }
  return text.find('.') == std::string_view::npos;
}

/// Whether a cell is such as 63,500,000 or 1,234.5.
bool has_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t point = std::min(cell.find('.'), cell.size());
  if (point < 5 || point % 4 == 0 || cell.front() == '0') return false;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (at != point && (at < point && (point - at) % 4 == 0 ? cell[at] != ',' : !is_digit(cell[at])))
      return false;
  }
  return true;
}

/// The days before a time of day: "3 days", "2020-01-31" or nothing.
std::optional<double> days_of(std::string_view text) {
  if (text.empty()) return 0;
  if (const std::size_t word = text.find(" day"); word != std::string_view::npos)
    return parse_number(text.substr(0, word));
  const auto parts = split(text, text.find('/') == std::string_view::npos ? '-' : '/');
  const auto part = [&](std::size_t at) {
    return static_cast<int>(std::clamp(parse_number(parts[at]).value_or(0), 0.0, 9999.0));
  };
  if (parts.size() != 3 ||
      !std::ranges::all_of(text, [](char c) { return is_digit(c) || c == '-' || c == '/'; }))
    return std::nullopt;
  // In any other order than year first the date is ambiguous, and only matters for a take that passes
  // midnight.
  const std::chrono::year_month_day date = std::chrono::year(part(0)) / part(1) / part(2);
  return parts[0].size() == 4 && date.ok() ? std::chrono::sys_days(date).time_since_epoch().count() : 0;
}

}  // namespace

const std::vector<std::string_view>& Cells::split(std::string_view line) {
  cells_.clear();
  rewritten_.clear();
  const bool by_space = separator_ == ' ';
  if (by_space) line = trimmed(line);
  for (std::size_t at = 0; at <= line.size();) {
    while (at < line.size() && (line[at] == ' ' || (by_space && line[at] == '\t'))) ++at;
    std::size_t end = at;
    if (const std::size_t opener =
            at < line.size() && !is_digit(line[at]) ? kOpeners.find(line[at]) : std::string_view::npos;
        opener != std::string_view::npos) {
      end = std::min(line.size(), line.find(kClosers[opener], at + 1));
    }
    while (end < line.size() && line[end] != separator_ && (!by_space || line[end] != '\t')) ++end;
    std::string_view cell = trimmed(line.substr(at, end - at));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
      cell = trimmed(cell.substr(1, cell.size() - 2));
    // In a line without a decimal point, the comma may be one.
    if (cell.find(',') != std::string_view::npos && has_thousands(cell) &&
        line.find('.') != std::string_view::npos) {
      std::erase(rewritten_.emplace_back(cell), ',');
      cell = rewritten_.back();
    }
    cells_.push_back(cell);
    at = end + 1;
  }
  return cells_;
}

char separator_of(std::string_view row) {
  for (const char separator : {';', '\t', '|'}) {
    if (Cells(separator).split(trimmed(row)).size() > 3) return separator;
  }
  return Cells(',').split(row).size() > 3 && !has_only_decimal_commas(row) ? ',' : ' ';
}

std::optional<double> parse_cell(std::string_view cell) {
  if (const auto number = parse_number(cell)) return number;
  if (const std::size_t comma = cell.find(','); comma != std::string_view::npos) {
    return parse_number(std::string(cell).replace(comma, 1, 1, '.'));
  }
  constexpr std::array<std::string_view, 8> kNothing{"", "-", "na", "n/a", "#n/a", "null", "none", "#num!"};
  if (std::ranges::find(kNothing, lowercase(cell)) == kNothing.end()) return std::nullopt;
  return std::numeric_limits<double>::quiet_NaN();
}

double cell_number(std::string_view cell) {
  const auto number = parse_cell(cell);
  if (!number) fail("{} is not a number", quote(cell));
  return *number;
}

std::vector<std::string_view> parts_of(std::string_view cell) {
  if (cell.size() >= 2 && kOpeners.find(cell.front()) != std::string_view::npos &&
      kClosers.find(cell.back()) != std::string_view::npos) {
    cell = trimmed(cell.substr(1, cell.size() - 2));
  }
  const bool by_comma = std::ranges::count(cell, ',') >= 2 && !has_only_decimal_commas(cell);
  return Cells(by_comma ? ',' : ' ').split(cell);
}

std::optional<double> parse_time(std::string_view cell) {
  const std::size_t colon = cell.find(':');
  if (colon == std::string_view::npos) return parse_cell(cell);
  const std::size_t start = cell.find_last_of(" T", colon) + 1;
  const std::optional<double> days = days_of(trimmed(cell.substr(0, start == 0 ? 0 : start - 1)));
  std::string_view clock = cell.substr(start);
  clock = clock.substr(0, clock.find_first_of("Z+- "));

  double seconds = 0;
  const auto fields = split(clock, ':');
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const std::optional<double> field = parse_cell(fields[at]);
    if (!field || !days || at > 3) return std::nullopt;
    seconds = at == 3 ? seconds + *field / 1000 : 60 * seconds + *field;  // A fourth field is milliseconds.
  }
  return *days * 86400 + seconds;
}

}  // namespace posebake
