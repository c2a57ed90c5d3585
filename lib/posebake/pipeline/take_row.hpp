// A take as a row of an HTML page, for `preview` and for a batch's report.
#pragma once

#include "posebake/measure/quality.hpp"
#include "posebake/preview/page.hpp"

namespace posebake {

/// `lead`, and then the quality figures.
std::vector<PageColumn> quality_columns(std::vector<PageColumn> lead);
/// `lead`, and then each figure before and after.
std::vector<std::string> quality_cells(std::vector<std::string> lead, const Quality& before,
                                       const Quality& after);

}  // namespace posebake
