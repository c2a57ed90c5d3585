#include "posebake/interpret/labels.hpp"

#include <algorithm>

#include "posebake/core/text.hpp"

namespace posebake {

std::string short_label(const std::string& id, const std::vector<std::string>& ids) {
  constexpr std::size_t kLongestId = 12;
  constexpr std::size_t kShortestLabel = 4;
  for (std::size_t length = kShortestLabel; id.size() > kLongestId && length < id.size(); ++length) {
    const std::string end = id.substr(id.size() - length);
    const auto shares_it = [&](const std::string& other) { return other != id && other.ends_with(end); };
    if (is_utf8(end) && std::ranges::none_of(ids, shares_it)) return printable(end);
  }
  return printable(id);
}

}  // namespace posebake
