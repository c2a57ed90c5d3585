// A take as a row of an HTML page, for `preview` and for a batch's report.
#pragma once

#include "posebake/pipeline/bake.hpp"
#include "posebake/preview/page.hpp"

namespace posebake {

/// `lead`, and then the names of the quality figures.
std::vector<std::string> quality_columns(std::vector<std::string> lead);
/// `lead`, and then each figure before and after.
std::vector<std::string> quality_cells(std::vector<std::string> lead, const Quality& before,
                                       const Quality& after);

/// The take with its input and its repairs. On an avatar the input is left out, since it fits only the
/// performer.
std::string take_clip(const Take& take, const Settings& settings, const std::optional<Rig>& avatar);

}  // namespace posebake
