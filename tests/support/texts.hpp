// The ways in which people's programs save the same text.
#pragma once

#include <map>
#include <string>

namespace posebake::test {

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Other encodings, line endings and blank lines, by name. `text` is ASCII with LF endings.
std::map<std::string, std::string> saved_variants(const std::string& text);

}  // namespace posebake::test
