#include "posebake/pipeline/bake.hpp"

#include "posebake/clean/people.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/timeline.hpp"
#include "posebake/pipeline/performer.hpp"

namespace posebake {
namespace {

/// The source frames to convert, out of `frames`.
Span chosen_frames(const Settings& settings, int frames, Notes& notes) {
  const Span wanted = parse_frame_range(settings.frames);
  if (wanted.begin >= frames)
    fail("--frames {} starts after the last frame, which is {}", settings.frames, frames - 1);
  if (wanted.end > frames && !settings.frames.ends_with(':')) {
    notes.push_back(warning(
        "input", "short_range",
        fmt::format("--frames {} ends after the last frame, which is {}", settings.frames, frames - 1)));
  }
  return {wanted.begin, std::min(wanted.end, frames)};
}

void shift(std::vector<Span>& spans, int frames) {
  for (Span& span : spans) span = {span.begin + frames, span.end + frames};
}

Appearance appearance(const Capture& capture, int first_frame) {
  Appearance result{capture.person, spans_where(capture.frames(), [&](int frame) {
                      return std::ranges::any_of(capture.confidence.row(frame),
                                                 [](float c) { return c > 0; });
                    })};
  shift(result.seen, first_frame + capture.first_frame);
  return result;
}

/// The edits that apply to any motion, wherever it came from.
void edit(Take& take, const Settings& settings) {
  std::vector<Vec3> path;
  if (take.input) path = take.motion.hips;
  if (settings.mirror.enabled) mirror(take.motion);
  if (settings.in_place.enabled) remove_travel(take.motion);
  for (int frame = 0; take.input && frame < take.input->frames(); ++frame) {
    const int place = take.input->first_frame + frame;
    for (Vec3& point : take.input->position.row(frame)) {
      const Vec3 from_hips = point - path[place];
      point = take.motion.hips[place] + (settings.mirror.enabled ? mirrored(from_hips) : from_hips);
    }
  }
}

/// Frames to hold before the first, so that the motion starts with the video.
int lead_in(const Source& source, const Settings& settings, Notes& notes) {
  if (source.start_frame == 0 || !settings.start_frame.enabled || settings.frames != ":") return 0;
  notes.push_back(
      {"start_frame", "held_start",
       fmt::format("first pose held for {}, as start_frame.txt says", counted(source.start_frame, "frame")),
       source.start_frame});
  return source.start_frame;
}

}  // namespace

Baked bake(Recording recording, const Settings& settings, Detail detail) {
  Baked baked;
  Source& source = baked.source = {.format = recording.format,
                                   .layout = recording.layout,
                                   .space = recording.space,
                                   .traits = recording.traits,
                                   .frames = recording.frame_count,
                                   .fps = recording.fps,
                                   .start_frame = recording.start_frame};
  const Span range = chosen_frames(settings, recording.frame_count, baked.notes);
  crop(recording, range);
  Cast cast = find_people(std::move(recording), baked.notes);

  std::vector<Performer> performers;
  performers.reserve(cast.people.size());
  for (Capture& capture : cast.people) {
    source.people.push_back(appearance(capture, range.begin));
    performers.emplace_back(capture, settings, detail).repair();
  }
  level(cast.people, settings.level, baked.notes);
  for (Performer& performer : performers) performer.measure("level", settings.level.enabled);
  find_floor(cast.people, settings.floor, baked.notes);
  for (Performer& performer : performers) performer.measure("floor", settings.floor.enabled);

  const int held = lead_in(source, settings, baked.notes);
  for (std::size_t index = 0; index < performers.size(); ++index) {
    const int first = cast.people[index].first_frame;
    Take& take = baked.takes.emplace_back(performers[index].finish());
    cast.people[index].select({});  // Frees its memory.
    for (Note& note : take.notes) shift(note.frames, range.begin + first);
    hold_ends(take.motion, held + first, cast.frames - first - take.motion.frames());
    if (take.input) take.input->first_frame += held;
    edit(take, settings);
  }
  return baked;
}

Baked bake(Input& input, const Settings& settings, Detail detail) {
  return blaming(input.name(), [&] {
    Notes notes;
    Baked baked = bake(read_recording(input, settings.read, notes), settings, detail);
    baked.source.name = input.name();
    baked.notes.insert(baked.notes.begin(), notes.begin(), notes.end());
    return baked;
  });
}

}  // namespace posebake
