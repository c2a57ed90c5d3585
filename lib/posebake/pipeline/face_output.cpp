#include "posebake/pipeline/face_output.hpp"

#include "posebake/core/text.hpp"
#include "posebake/face/blinks.hpp"
#include "posebake/face/translate.hpp"
#include "posebake/formats/mmd/morphs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/pipeline/face_map_file.hpp"

namespace posebake {
namespace {

/// Adds a channel of blinks in the frames of which the source says nothing. Returns how many there are.
int add_blinks(const Motion& motion, const std::string& name, Face& face) {
  const std::vector<Span> open = frames_without_lids(motion);
  if (open.empty()) return 0;
  const std::vector<float> lids = natural_blinks(motion);
  const double step = kBlinkFps / motion.fps;
  FaceChannel channel{name, std::vector<float>(motion.frames())};
  int count = 0;
  for (const Span blink : spans_where(size_of(lids), [&](int at) { return lids[at] > 0; })) {
    const Span frames{static_cast<int>((blink.begin - 1) / step), static_cast<int>(blink.end / step) + 1};
    if (std::ranges::none_of(open, [&](Span span) { return frames.within(span) == frames; })) continue;
    for (int frame = frames.begin; frame < frames.end; ++frame) {
      const int before = static_cast<int>(frame * step);
      if (before + 1 < size_of(lids))
        channel.weights[frame] =
            mix(lids[before], lids[before + 1], static_cast<float>(frame * step - before));
    }
    ++count;
  }
  if (count > 0) face.channels.push_back(std::move(channel));
  return count;
}

/// The name under which the map takes a blink of both eyes, if the avatar can show one.
std::optional<std::string> blink_name(const Repertoire& target, const FaceMap& map) {
  if (target.is_open() || map.lids.empty() || map.lids.front().both.from.empty()) return std::nullopt;
  const auto can_show = [&](const FaceRule& rule) {
    return std::ranges::any_of(rule.to, [&](const ExpressionMix& mix) { return target.has(mix); });
  };
  const LidRule& rule = map.lids.front();
  if (!can_show(rule.both) && !std::ranges::all_of(rule.sides, can_show)) return std::nullopt;
  return rule.both.from.front().first;
}

void note_unplaced(std::vector<std::string> names, bool has_gaze, const std::string& place, Notes& notes) {
  constexpr int kMostNamed = 12;
  const int count = size_of(names) + (has_gaze ? 1 : 0);
  if (count == 0) return;
  for (std::string& name : names) name = printable(name);
  if (has_gaze) names.insert(names.begin(), "the gaze");
  if (count > kMostNamed) {
    names.resize(kMostNamed);
    names.push_back(fmt::format("and {} more", count - kMostNamed));
  }
  notes.push_back({"face", "no_place", fmt::format("{} has no place for {}", place, joined(names)), count});
}

}  // namespace

Face face_for_output(const Motion& motion, const OutputFormat& format, const Rig* rig,
                     const Settings& settings, Notes& notes) {
  Face face = face_of(motion);
  const FaceMap map = load_face_map(settings.face.map);
  if (format.face == FaceKind::Shapes && rig == nullptr) return face;
  if (format.face == FaceKind::None) {
    if (!face.empty())
      notes.push_back({"face", "no_place", fmt::format("a {} has no place for the face", format.name)});
    return {};
  }
  // A VMD of an unknown model turns the eyes as far as MMD would on this one.
  if (face.format == "vmd" && settings.read.avatar.empty() && rig != nullptr &&
      share_of_both_eyes(*rig) != 0) {
    const float share = share_of_both_eyes(*rig);
    for (Quat& turn : face.gaze) turn = from_rotation_vector(share * rotation_vector(turn));
  }
  const Repertoire target(format.face, rig, map);
  if (const auto name = settings.face.blinks ? blink_name(target, map) : std::nullopt) {
    if (const int count = add_blinks(motion, *name, face); count > 0)
      notes.push_back({"face", "blinks", counted(count, "blink") + " added", count});
  }
  const bool is_native = face.format == format.name;
  TranslatedFace result = translated(std::move(face), format.face, target, map, is_native);
  note_unplaced(std::move(result.unplaced), result.lost_gaze,
                target.is_open() ? fmt::format("a {} without --avatar", format.name) : "the avatar", notes);
  return std::move(result.face);
}

}  // namespace posebake
