// One body, in any of the shapes that JSON gives it.
#pragma once

#include <simdjson.h>

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

using JsonValue = simdjson::dom::element;

class JsonParser {
 public:
  /// Valid until the next call.
  JsonValue parse(std::string& text);

 private:
  simdjson::dom::parser parser_;
};

/// NaN for anything but a number, or a number in a string.
double number_of(JsonValue value);

/// Whether a value is one joint, and not a body or a frame.
bool is_joint(JsonValue value);

struct JsonBody {
  /// `value` is a list of joints, or an object that holds one. Leaves no positions where it holds no tracked
  /// body. An object may list the joints of several people, of whom this reads the one at `person`.
  void read(JsonValue value, int person = 0);

  int people = 1;  ///< In that object.
  std::string id;  ///< Empty where it has none.
  Sighting sighting;
  std::vector<std::string_view> names;  ///< Empty where the joints have none. They point into the document.
};

}  // namespace posebake
