// The other cameras' files of each take of a batch. There, a view is a rule FROM=TO, which makes the view's
// path from the take's.
#pragma once

#include "posebake/pipeline/batch/batch.hpp"

namespace posebake {

/// Gives each take its views, and removes the takes that are views. Throws if a rule is none, or if an output
/// or the report would replace a view.
void name_views(const Batch& batch, std::vector<BatchTake>& takes);

/// The batch's settings, with the take's own views in place of the rules.
Settings settings_of(const Batch& batch, const BatchTake& take);

/// `input` is the take's. Warns if the batch has rules and none fits the take.
Baked bake_take(const Batch& batch, const BatchTake& take, Input& input, Detail detail);

}  // namespace posebake
