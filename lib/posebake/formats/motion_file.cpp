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

int choose_clip(const std::vector<std::string>& names, const std::string& wanted, Notes& notes) {
  if (wanted.empty()) {
    if (names.size() == 1) return 0;
    notes.push_back(warning("read", "other_clips",
                            fmt::format("{} is the first of {} clips; choose with --clip, from 0 to {}",
                                        quote(names.front()), names.size(), names.size() - 1),
                            size_of(names) - 1));
    return 0;
  }
  for (int index = 0; index < size_of(names); ++index) {
    if (wanted == fmt::format("#{}", index)) return index;
  }
  for (int index = 0; index < size_of(names); ++index) {
    if (names[index] == wanted) return index;
  }
  for (int index = 0; index < size_of(names); ++index) {
    if (std::to_string(index) == wanted) return index;
  }
  std::vector<std::string> shown;
  shown.reserve(names.size());
  for (const std::string& name : names) shown.push_back(fmt::format("{} {}", shown.size(), quote(name)));
  fail("has no clip {}; it has {}", quote(wanted), joined(shown));
}

int clip_count(const Notes& notes) {
  const auto others = std::ranges::find(notes, "other_clips", &Note::kind);
  return others == notes.end() ? 1 : 1 + others->count;
}

Note bridged_frames(const std::vector<Span>& frames) {
  const int count = total_length(frames);
  Note note = warning("read", "missing_frames",
                      counted(count, "frame") + " with values that are not numbers bridged", count);
  note.frames = frames;
  return note;
}

int checked_frame_count(double frames, double bytes, int people) {
  const double most = justified_frames(bytes) / people;
  if (!(frames <= most))
    fail("would be {:.0f} frames long; the limit for a file of its size is {:.0f}", frames, most);
  return std::max(1, nearest_int(frames));
}

std::vector<Bone> lacking_bones(const Rig& rig) {
  std::vector<Bone> bones(kAllBones.begin(), kAllBones.end());
  std::erase_if(bones, [&](Bone bone) { return rig.has(bone); });
  return bones;
}

}  // namespace posebake
