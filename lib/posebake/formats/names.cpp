#include "posebake/formats/names.hpp"

#include <algorithm>
#include <array>

#include "posebake/core/text.hpp"

namespace posebake {
namespace {

constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
/// Letters beyond ASCII count as small ones.
constexpr bool is_lower(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }

/// What follows a one-letter side in names that were written without a break, such as "lshoulder".
bool is_body_part(std::string_view word) {
  constexpr std::array kParts{"shoulder", "elbow", "wrist",  "hand",    "thumb", "hip",   "knee",
                              "ankle",    "foot",  "heel",   "toe",     "big",   "small", "eye",
                              "ear",      "shldr", "collar", "forearm", "thigh", "shin"};
  return std::ranges::any_of(kParts, [&](const char* part) { return word.starts_with(part); });
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  for (std::size_t at = 0; at < name.size(); before = name[at++]) {
    const char c = name[at];
    if (!is_upper(c) && !is_lower(c) && !is_digit(c)) continue;
    const bool starts_a_word =
        is_upper(c) && (!is_upper(before) || (at + 1 < name.size() && is_lower(name[at + 1])));
    const bool continues =
        is_digit(c) ? is_digit(before) : (is_upper(before) || is_lower(before)) && !starts_a_word;
    if (!continues) words.emplace_back();
    words.back() += lowercase({&c, 1});
  }
  return words;
}

std::string name_key(const std::vector<std::string>& words) {
  constexpr std::array<std::string_view, 9> kFillers{"k",    "abt",      "joint", "jointtype", "type",
                                                     "pose", "landmark", "world", "mixamorig"};
  std::string side;
  std::string rest;
  for (const std::string& word : words) {
    if (word == "l" || word == "r") {
      side = word == "l" ? "<" : ">";
    } else if (std::ranges::find(kFillers, word) == kFillers.end() &&
               !(word == "4" && words.front() == "k")) {
      rest += word;
    }
  }
  for (const std::string_view whole : {"left", "right"}) {
    const std::size_t at = rest.find(whole);
    if (at == std::string::npos &&
        !(side.empty() && rest.starts_with(whole[0]) && is_body_part(rest.substr(1))))
      continue;
    side = whole == "left" ? "<" : ">";
    rest.erase(at == std::string::npos ? 0 : at, at == std::string::npos ? 1 : whole.size());
  }
  return side + rest;
}

std::string name_key(std::string_view name) { return name_key(words_of(name.substr(name.rfind(':') + 1))); }

}  // namespace posebake
