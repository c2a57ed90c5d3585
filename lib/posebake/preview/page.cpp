#include "posebake/preview/page.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "posebake/core/built_in.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

using nlohmann::json;

/// "<" is escaped, so that no text can end the script element that holds it.
std::string script_text(const std::string& data) {
  std::string text;
  text.reserve(data.size());
  for (const char c : data) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

json row_data(const PageRow& row) {
  constexpr std::array kLevels{"fine", "warning", "failure"};
  json remarks = json::array();
  for (const PageRemark& remark : row.remarks)
    remarks.push_back({{"text", remark.text}, {"warning", remark.is_warning}});
  return {{"cells", row.cells},    {"level", kLevels[index_of(row.level)]},
          {"reason", row.reason},  {"remarks", remarks},
          {"show", row.show},      {"figure", row.figure},
          {"command", row.command}};
}

}  // namespace

std::string shell_word(const std::filesystem::path& file) {
  std::string name = to_utf8(file.generic_u8string());
  if (name.starts_with('-')) name.insert(0, "./");
  // Double quotes suit every shell, Windows' too, unless the name has a character that acts within them.
  if (name.find_first_of("\"$`!\\") == std::string::npos) return fmt::format("\"{}\"", name);
  std::string word = "'";
  for (const char c : name) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string page_html(const Page& page) {
  json table{{"title", page.title},
             {"summary", page.summary},
             {"passedOver", page.passed_over},
             {"columns", json::array()},
             {"rows", json::array()}};
  for (const PageColumn& column : page.columns)
    table["columns"].push_back({{"name", column.name}, {"meaning", column.meaning}});
  for (const PageRow& row : page.rows) table["rows"].push_back(row_data(row));
  std::string html;
  std::string script;
  for (const BuiltInFile& file : built_in_files("page"))
    (file.name.ends_with(".js") ? script : html) += file.text;
  // The data goes in last, so that nothing in it can be taken for a place to fill.
  const auto fill = [&](std::string_view place, const std::string& text) {
    html.replace(html.find(place), place.size(), text);
  };
  fill("/*SCRIPT*/", script);
  fill("/*DATA*/", script_text(fmt::format(R"({{"table":{},"shows":[{}],"characters":[{}]}})",
                                           table.dump(-1, ' ', false, json::error_handler_t::replace),
                                           joined(page.shows), joined(page.characters))));
  return html;
}

}  // namespace posebake
