// A binary FBX as text.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "posebake/formats/fbx/record.hpp"

namespace posebake::test {

/// A binary file has an object's name before its class, and a text file after it.
inline std::string fbx_value_text(const FbxValue& value) {
  if (value.type >= 'a') return fmt::format("*{} {{ a: {} }}", value.count, fmt::join(value.numbers(), ","));
  if (value.type == 'L') return std::to_string(value.whole());
  if (value.type != 'S') return fmt::format("{}", value.number());
  const std::string_view text = value.text();
  const std::size_t end = text.find('\0');
  return end == std::string_view::npos ? fmt::format("\"{}\"", text)
                                       : fmt::format("\"{}::{}\"", text.substr(end + 2), text.substr(0, end));
}

inline std::string fbx_children_text(const FbxRecord& parent) {
  std::string text;
  for (const FbxRecord& record : parent.children) {
    std::vector<std::string> values(record.values.size());
    std::ranges::transform(record.values, values.begin(), fbx_value_text);
    text += fmt::format("{}: {}", record.name, fmt::join(values, ", "));
    text += record.children.empty() ? "\n" : " {\n" + fbx_children_text(record) + "}\n";
  }
  return text;
}

inline std::string text_fbx(const std::string& binary) {
  return "; FBX 7.4.0 project file\n" + fbx_children_text(parse_fbx(binary));
}

}  // namespace posebake::test
