// Models of how trackers err, as data: see docs/layouts.md.
#pragma once

#include <string_view>

#include "posebake/core/tracker_model.hpp"

namespace posebake {

/// The model in data/trackers/NAME.json.
TrackerModel built_in_tracker(std::string_view name);

/// Changes the values that the JSON object `text` names. Throws on a key or a value that a model cannot have.
void change_tracker(TrackerModel& model, std::string_view text);

}  // namespace posebake
