#include "posebake/formats/io/json.hpp"

#include <algorithm>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

/// Builds a document from the parser's events, within limits: the library recurses into a document to copy
/// it, and searches an object for each key that it adds. Its own hook for such checks takes quadratic time.
class LimitedDocument final : public nlohmann::json_sax<Json> {
 public:
  LimitedDocument(Json& root, std::string_view text, const std::string& file)
      : next_(&root), text_(text), file_(file) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    next_ = &(*open_.back())[name];
    if (open_.back()->size() > kMaxJsonMembers)
      fail_at({file_}, "a JSON object has more members than the limit of {}", kMaxJsonMembers);
    return true;
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view what = error.what();
    const std::size_t colon = what.find(": ");
    fail_at(
        {file_, 1 + static_cast<long>(std::ranges::count(text_.substr(0, byte), '\n'))},
        "is not valid JSON: {}",
        colon == std::string_view::npos ? "a number is too large" : printable(what.substr(colon + 2, 160)));
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }
  bool open(Json empty) {
    if (open_.size() == kMaxJsonDepth)
      fail_at({file_}, "the JSON is nested deeper than the limit of {}", kMaxJsonDepth);
    add(std::move(empty));
    open_.push_back(next_);
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<Json*> open_;  ///< The objects and arrays that have begun and not ended.
  Json* next_;
  std::string_view text_;
  const std::string& file_;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& file) {
  Json json;
  LimitedDocument document(json, text, file);
  Json::sax_parse(text, &document, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return json;
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void check_version(const Json& json, int newest, const std::string& file) {
  if (!json.is_object()) fail_at({file}, "must hold one JSON object");
  const Json version = json.value("version", Json(newest));
  if (!version.is_number() || version < 1 || version != std::floor(version.get<double>()))
    fail_at({file}, "\"version\" must be a whole number from 1");
  if (version > newest) {
    fail_at({file}, "is of version {}, and this posebake reads up to {}; use a newer posebake",
            version.dump(), newest);
  }
}

}  // namespace posebake
