#include "posebake/formats/motion_file.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"

namespace posebake {

void note_left_out(const std::string& kind, const std::vector<std::string>& names, Notes& notes) {
  if (names.empty()) return;
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> shown;
  for (std::size_t at = 0; at < std::min(names.size(), kMostNamed); ++at)
    shown.push_back(printable(names[at].substr(0, 48)));
  if (names.size() > kMostNamed) shown.emplace_back("...");
  notes.push_back({"read", "left_out",
                   fmt::format("{} left out ({})", counted(size_of(names), kind), joined(shown)),
                   size_of(names)});
}

int checked_frame_count(double frames, double bytes) {
  if (!(frames <= justified_frames(bytes))) {
    fail("would be {:.0f} frames long; the limit for a file of its size is {:.0f}", frames,
         justified_frames(bytes));
  }
  return std::max(1, nearest_int(frames));
}

std::vector<Bone> lacking_bones(const Rig& rig) {
  std::vector<Bone> bones(kAllBones.begin(), kAllBones.end());
  std::erase_if(bones, [&](Bone bone) { return rig.has(bone); });
  return bones;
}

}  // namespace posebake
