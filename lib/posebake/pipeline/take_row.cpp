#include "posebake/pipeline/take_row.hpp"

namespace posebake {

std::vector<std::string> quality_columns(std::vector<std::string> lead) {
  lead.insert(lead.end(), {"slide, cm/s", "shake, mm/frame²", "pops a minute", "from the input, mm"});
  return lead;
}

std::vector<std::string> quality_cells(std::vector<std::string> lead, const Quality& before,
                                       const Quality& after) {
  for (const auto figure : {&Quality::slide_cm_per_s, &Quality::shake_mm_per_frame2,
                            &Quality::pops_per_minute, &Quality::distance_mm}) {
    lead.push_back(fmt::format("{:.1f} → {:.1f}", before.*figure, after.*figure));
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
