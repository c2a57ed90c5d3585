#include "support/texts.hpp"

namespace posebake::test {

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::map<std::string, std::string> saved_variants(const std::string& text) {
  std::string little;
  std::string big;
  for (const char c : replaced(text, "\n", "\r\n")) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  return {{"BOM", "\xEF\xBB\xBF" + text},
          {"UTF-16LE", "\xFF\xFE" + little},
          {"UTF-16BE", "\xFE\xFF" + big},
          {"UTF-16 without a BOM", little},
          {"CRLF", replaced(text, "\n", "\r\n")},
          {"CR", replaced(text, "\n", "\r")},
          {"blank lines", "\n" + replaced(text, "\n", "\n \n")},
          {"no final newline", text.substr(0, text.find_last_not_of('\n') + 1)}};
}

}  // namespace posebake::test
