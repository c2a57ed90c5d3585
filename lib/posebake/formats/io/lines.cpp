#include "posebake/formats/io/lines.hpp"

#include "posebake/core/limits.hpp"

namespace posebake {
namespace {

/// Spreadsheets save an empty row as separators. A crash can leave NULs, and DOS ended files with 0x1A.
bool is_blank(std::string_view line) {
  using namespace std::string_view_literals;
  return line.find_first_not_of(" \t,;\"\0\x1A"sv) == std::string_view::npos;
}

/// Two memchr passes, which are much faster than find_first_of. A short stretch at a time keeps them
/// from running far ahead in a file that has only CRs.
std::size_t line_end(std::string_view text) {
  constexpr std::size_t kStretch = 4096;
  for (std::size_t from = 0; from < text.size(); from += kStretch) {
    const std::string_view stretch = text.substr(from, kStretch);
    const std::size_t feed = stretch.find('\n');
    const std::size_t end = std::min(feed, stretch.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return text.size();
}

}  // namespace

std::optional<std::string_view> Lines::next() {
  auto line = next_of_any_kind();
  while (line && is_blank(*line)) line = next_of_any_kind();
  return line;
}

std::optional<std::string_view> Lines::next_of_any_kind() {
  std::size_t end = line_end(input_.window());
  // One byte past the ending is needed to tell CR from CRLF.
  while (end <= kMaxLineBytes && end + 1 >= input_.window().size() && input_.extend()) {
    end = line_end(input_.window());
  }
  const std::string_view text = input_.window();
  if (text.empty()) return std::nullopt;
  ++number_;
  if (end > kMaxLineBytes) fail_at(at(), "the line is longer than the limit of {} MiB", kMaxLineBytes >> 20U);
  ended_ = end < text.size();
  input_.consume(text.substr(end, 2) == "\r\n" ? end + 2 : std::min(end + 1, text.size()));
  return text.substr(0, end);
}

std::vector<std::string_view> first_lines(std::string_view head, std::size_t count) {
  std::vector<std::string_view> lines;
  while (!head.empty() && lines.size() < count) {
    const std::string_view line = head.substr(0, line_end(head));
    if (!is_blank(line)) lines.push_back(line);
    head.remove_prefix(std::min(line.size() + 1, head.size()));
  }
  return lines;
}

}  // namespace posebake
