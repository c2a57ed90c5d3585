#include "posebake/pipeline/edits.hpp"

#include "posebake/core/text.hpp"
#include "posebake/edit/loop.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/timeline.hpp"

namespace posebake {
namespace {

/// Runs `change` on the take's motion, and keeps the tracked points on its hips, turned by `carried`.
template <class Change, class Carried>
void edit_with_points(Take& take, const Change& change, const Carried& carried) {
  const std::vector<Vec3> path = take.input ? take.motion.hips : std::vector<Vec3>();
  change(take.motion);
  for (int frame = 0; take.input && frame < take.input->frames(); ++frame) {
    const int at = take.input->first_frame - take.unheld_before + frame;
    for (Vec3& point : take.input->position.row(frame))
      point = take.motion.hips[at] + carried(Vec3(point - path[at]));
  }
}

void loop_takes(Baked& baked, const Settings& settings) {
  std::vector<const Motion*> people;
  people.reserve(baked.takes.size());
  for (Take& take : baked.takes) {
    hold_ends(take);
    people.push_back(&take.motion);
  }
  const Span kept = find_loop(people);
  const int shift = baked.takes.front().note_shift;
  const Span in_source{std::max(0, kept.begin - shift), std::max(1, kept.end - shift)};
  baked.notes.push_back({"loop",
                         "loop",
                         fmt::format("frames {} to {} made into a loop", in_source.begin, in_source.end - 1),
                         kept.length(),
                         {in_source}});
  for (Take& take : baked.takes) {
    make_loop(take.motion, kept, settings.feet.fade_s);
    take.input.reset();
    take.note_shift -= kept.begin;
    take.seen = {std::clamp(take.seen.begin - kept.begin, 0, kept.length()),
                 std::clamp(take.seen.end - kept.begin, 0, kept.length())};
  }
}

}  // namespace

void apply_edits(Baked& baked, const Settings& settings) {
  const float angle = settings.turn.enabled ? radians(settings.turn.angle_deg) : 0;
  for (Take& take : baked.takes) {
    if (settings.mirror.enabled)
      edit_with_points(
          take, [](Motion& motion) { mirror(motion); }, [](const Vec3& v) { return mirrored(v); });
    if (angle != 0)
      edit_with_points(
          take,
          [&](Motion& motion) {
            place(motion, {Vec3::Zero(), angle});
          },
          [&](const Vec3& v) -> Vec3 { return turn_about(Vec3::UnitY(), angle) * v; });
  }
  if (settings.loop.enabled) loop_takes(baked, settings);
  for (Take& take : baked.takes) {
    if (settings.in_place.enabled)
      edit_with_points(
          take, [&](Motion& motion) { remove_travel(motion, settings.in_place.sway); },
          [](const Vec3& v) { return v; });
  }
}

Baked joined_takes(std::vector<Baked> pieces, const Settings& settings) {
  if (pieces.size() < 2) fail("a join needs at least two takes");
  Baked result;
  result.takes.push_back({"1"});
  Motion& motion = result.takes.front().motion;
  std::vector<std::string> names;
  Note seams{"join", "seams", counted(size_of(pieces) - 1, "seam") + " closed", size_of(pieces) - 1};
  for (Baked& piece : pieces) {
    Take& take = piece.takes.front();
    // A piece's notes count its own frames, which mean nothing in the whole.
    for (const Notes* notes : {&piece.notes, &take.notes}) {
      for (Note note : *notes) {
        note.frames.clear();
        note.spots.clear();
        if (!piece.source.name.empty())
          note.text = fmt::format("{}: {}", printable(piece.source.name), note.text);
        result.notes.push_back(std::move(note));
      }
    }
    if (names.empty()) {
      motion = std::move(take.motion);
    } else {
      seams.frames.push_back({motion.frames(), motion.frames() + 1});
      join(motion, std::move(take.motion), settings.join, settings.feet.fade_s);
    }
    names.push_back(piece.source.name);
  }
  result.notes.push_back(std::move(seams));
  result.takes.front().seen = {0, motion.frames()};
  result.source = {.name = joined(names, " + "),
                   .format = "join",
                   .frames = motion.frames(),
                   .fps = motion.fps,
                   .seconds = motion.frames() / motion.fps,
                   .people = {{{"1"}, {{0, motion.frames()}}}}};
  return result;
}

Baked bake_joined(const std::vector<std::filesystem::path>& files, const Settings& settings) {
  if (settings.person == "all") fail("a join takes one person of each file; give --person an id");
  Settings unedited = settings;
  unedited.mirror.enabled = unedited.turn.enabled = unedited.loop.enabled = unedited.in_place.enabled =
      unedited.start_frame.enabled = false;
  std::vector<Baked> pieces;
  for (const std::filesystem::path& file : files) {
    Input input(file);
    pieces.push_back(bake(input, unedited));
  }
  Baked result = joined_takes(std::move(pieces), settings);
  Take& take = result.takes.front();
  take.before = take.after = measure_quality(take.motion, take.motion.contacts, nullptr);
  apply_edits(result, settings);
  return result;
}

}  // namespace posebake
