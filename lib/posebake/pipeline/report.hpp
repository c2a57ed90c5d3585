// What was detected and repaired, as JSON for scripts. docs/reports.md lists the keys.
#pragma once

#include "posebake/pipeline/convert.hpp"

namespace posebake {

std::string report_json(const Converted& converted);

/// The same without outputs, for `info`.
std::string info_json(const Baked& baked);

}  // namespace posebake
