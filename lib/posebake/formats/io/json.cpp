#include "posebake/formats/io/json.hpp"

#include <algorithm>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"

namespace posebake {

Json parse_json(std::string_view text, const std::string& file) {
  const std::string recoded = is_utf8(text) ? std::string() : decoded(text);
  if (!recoded.empty()) text = recoded;
  const auto guard_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kMaxJsonDepth)
      fail_at({file}, "the JSON is nested deeper than the limit of {}", kMaxJsonDepth);
    return true;
  };
  try {
    return Json::parse(text, guard_depth, true, true);
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte);
    const std::string_view what = error.what();
    fail_at({file, 1 + std::count(before.begin(), before.end(), '\n')}, "is not valid JSON: {}",
            printable(what.substr(what.find(": ") + 2, 160)));
  } catch (const Json::out_of_range&) {
    fail_at({file}, "is not valid JSON: a number is too large");
  }
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void check_version(const Json& json, int newest, const std::string& file) {
  if (!json.is_object()) fail_at({file}, "must hold one JSON object");
  const Json version = json.value("version", Json(newest));
  if (!version.is_number_integer() || version < 1)
    fail_at({file}, "\"version\" must be a whole number from 1");
  if (version > newest) {
    fail_at({file}, "is of version {}, and this posebake reads up to {}; use a newer posebake",
            version.dump(), newest);
  }
}

}  // namespace posebake
