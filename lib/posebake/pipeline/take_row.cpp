#include "posebake/pipeline/take_row.hpp"

#include <fmt/format.h>

namespace posebake {

std::vector<PageColumn> quality_columns(std::vector<PageColumn> lead) {
  constexpr std::array kMeanings{
      "How fast a standing foot moves",   "How hard the joints accelerate",
      "A limb rolls 45° in one frame",    "How far the joints were moved",
      "A limb rolls 90° in three frames", "A knee or elbow bends 60° in one frame"};
  static_assert(kMeanings.size() == kQualityFigures.size());
  for (std::size_t index = 0; index < kMeanings.size(); ++index)
    lead.push_back({kQualityFigures[index].label, kMeanings[index]});
  return lead;
}

std::vector<std::string> quality_cells(std::vector<std::string> lead, const Quality& before,
                                       const Quality& after) {
  for (const QualityFigure& figure : kQualityFigures) {
    const auto from = before.*figure.value;
    const auto to = after.*figure.value;
    lead.push_back(from && to ? fmt::format("{:.1f} → {:.1f}", *from, *to) : "not measured");
  }
  return lead;
}

}  // namespace posebake
