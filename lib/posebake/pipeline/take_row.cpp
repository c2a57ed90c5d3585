#include "posebake/pipeline/take_row.hpp"

namespace posebake {

std::vector<std::string> quality_columns(std::vector<std::string> lead) {
  for (const QualityFigure& figure : kQualityFigures) lead.emplace_back(figure.label);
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

std::string take_clip(const Take& take, const Settings& settings, const std::optional<Rig>& avatar) {
  const Motion motion = avatar ? retarget(take.motion, *avatar, settings.retarget) : take.motion;
  return clip_data({.motion = &motion,
                    .input = take.input && !avatar ? &*take.input : nullptr,
                    .marks = take.notes,
                    .mark_shift = take.note_shift});
}

}  // namespace posebake
