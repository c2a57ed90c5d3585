// Quality figures for a conversion and for each of its stages, taken from outside.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/pipeline/stages.hpp"

namespace posebake {

/// Gives each of `takes` its input and its figures. Those before a stage come from running the conversion
/// again with that stage and all later ones switched off.
void assess(const Everyone& everyone, const std::vector<int>& chosen, const Settings& settings,
            const Scene& result, Detail detail, std::vector<Take>& takes);

/// `points`, turned by `tilt` and moved onto the hips of `motion`.
PointTracks overlay(PointTracks points, const Quat& tilt, const Motion& motion);

}  // namespace posebake
