#include "posebake/pipeline/cast.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/retarget/scene.hpp"

namespace posebake {

Casting::Casting(const std::vector<Take>& takes, const Settings& settings, const std::optional<Rig>& first)
    : takes_(takes),
      first_(first),
      together_(settings.retarget.enabled && settings.retarget.together && !settings.in_place.enabled) {
  const std::vector<std::string> paths = avatar_paths(settings);
  if (paths.size() > 1 && paths.size() != takes.size()) {
    fail(
        "--avatar is given {} times for {}; give it once, or with --person all once for each, in the order "
        "of `posebake info`",
        paths.size(), takes.size() == 1 ? "one person" : fmt::format("{} people", takes.size()));
  }
  for (std::size_t take = 1; take < paths.size(); ++take)
    others_.push_back(load_avatar(paths[take], settings.bone_map));
}

std::vector<Staging> Casting::stagings(const OutputFormat& format) const {
  if (!together_ || rig_for(format, first_) == nullptr) return std::vector<Staging>(takes_.size());
  std::vector<Actor> actors;
  actors.reserve(takes_.size());
  for (const Take& take : takes_)
    actors.push_back({&take.motion, rig_for(format, avatar(actors.size())), take.seen});
  return stage_together(actors);
}

void add_output_notes(Notes said, Take& take) {
  for (Note& note : said) {
    const auto is_same = [&](const Note& other) {
      return other.kind == note.kind && other.text == note.text;
    };
    if (note.stage == "keys" || std::ranges::none_of(take.notes, is_same))
      take.notes.push_back(std::move(note));
  }
}

}  // namespace posebake
