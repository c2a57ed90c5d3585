// Quality figures for a conversion and for each of its stages, taken from outside.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/pipeline/stages.hpp"

namespace posebake {

/// Animates the people, and gives each of `takes` its input and its figures. `travel` is the source's.
Scene animate_and_assess(const Everyone& everyone, const std::vector<int>& chosen, const Settings& settings,
                         Travel travel, Detail detail, std::vector<Take>& takes);

}  // namespace posebake
