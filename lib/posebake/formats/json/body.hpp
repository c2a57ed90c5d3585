// One body, in any of the shapes that JSON gives it.
#pragma once

#include <simdjson.h>

#include "posebake/formats/joints/dump.hpp"

namespace posebake {

using JsonValue = simdjson::dom::element;

/// NaN for anything but a number, or a number in a string.
double number_of(JsonValue value);

/// Whether a value is one joint, and not a body or a frame.
bool is_joint(JsonValue value);

struct JsonBody {
  /// `value` is a list of joints, or an object that holds one. Leaves no positions where it holds no tracked
  /// body.
  void read(JsonValue value);

  std::string id;  ///< Empty where it has none.
  Sighting sighting;
  std::vector<std::string_view> names;  ///< Empty where the joints have none. They point into the document.
};

}  // namespace posebake
