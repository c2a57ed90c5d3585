#include "posebake/formats/json/reader.hpp"

#include <simdjson.h>

#include "posebake/core/text.hpp"
#include "posebake/formats/json/records.hpp"

namespace posebake {
namespace {

Value json_value(simdjson::dom::element element, ValueTree& tree) {
  using enum simdjson::dom::element_type;
  switch (element.type()) {
    case DOUBLE:
      return Value(element.get_double().value_unsafe());
    case ARRAY: {
      const Value list = tree.list();
      for (const simdjson::dom::element item : simdjson::dom::array(element))
        ValueTree::contents(list).items.push_back(json_value(item, tree));
      return list;
    }
    case OBJECT: {
      const Value object = tree.object();
      for (const auto [name, item] : simdjson::dom::object(element))
        ValueTree::contents(object).members.push_back({name, json_value(item, tree)});
      return object;
    }
    case STRING:
      return Value::of_text(std::string_view(element));
    case BOOL:
      return Value::boolean(static_cast<bool>(element));
    default:
      if (std::uint64_t whole = 0; element.get(whole) == simdjson::SUCCESS) return tree.whole(whole);
      return element.is_number() ? Value(static_cast<double>(element)) : Value();
  }
}

class JsonParser {
 public:
  /// Valid until the next call.
  Value parse(std::string& text) {
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    simdjson::dom::element element;
    const simdjson::error_code failure = parser_.parse(text.data(), text.size(), false).get(element);
    if (failure == simdjson::UTF8_ERROR) fail("is not UTF-8, as JSON must be; save the file again as UTF-8");
    if (failure != simdjson::SUCCESS) fail("is not valid JSON: {}", simdjson::error_message(failure));
    tree_.clear();
    return json_value(element, tree_);
  }

 private:
  simdjson::dom::parser parser_;
  ValueTree tree_;
};

}  // namespace

bool is_json(std::string_view head) {
  head = trimmed(head);
  if (head.starts_with("\"\"\n") || head.starts_with("\"\"\r") || head.starts_with("null"))
    return true;  // Nobody yet.
  if (!head.starts_with('{') && !head.starts_with('[')) return false;
  // A table's first cell may be "[x y z]".
  const std::string_view inner = trimmed(head.substr(1));
  return inner.empty() || std::string_view("{}[]\"n").find(inner.front()) != std::string_view::npos;
}

bool json_is_cut_short(Input& input) try {
  JsonRecords records(input);
  for (std::string record; records.next(record);) continue;
  return records.was_cut_short();
} catch (const Error&) {
  return false;  // Any text may start with a bracket.
}

void read_json(Input& input, TreeReader& reader, Notes& notes) {
  JsonRecords records(input);
  JsonParser parser;
  for (std::string text; records.next(text);) {
    blaming(records.at(), [&] {
      const Value record = parser.parse(text);
      if (records.part() == JsonRecords::Part::Whole) reader.add_take(record);
      if (records.part() == JsonRecords::Part::Item) reader.add_item(record);
      if (records.part() == JsonRecords::Part::Members) reader.add_members(record);
      reader.end_piece();
    });
  }
  if (!records.was_cut_short()) return;
  const int frames = reader.frames();
  if (frames == 0) fail_at(records.at(), "is truncated: it ends within its first frame");
  notes.push_back(warning("read", "cut_short",
                          fmt::format("the JSON is cut short; its {} {} kept", counted(frames, "whole frame"),
                                      frames == 1 ? "is" : "are")));
}

bool read_json_frame(Input& file, double number, TreeReader& reader) {
  std::optional<std::string> text = JsonRecords::only_value(file);
  if (text) reader.add_file(JsonParser().parse(*text), number);
  return text.has_value();
}

}  // namespace posebake
