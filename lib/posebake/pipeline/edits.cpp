#include "posebake/pipeline/edits.hpp"

#include "posebake/core/text.hpp"
#include "posebake/edit/loop.hpp"
#include "posebake/edit/mirror.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/pipeline/face_input.hpp"

namespace posebake {
namespace {

/// Runs `change` on the take's motion, and keeps the tracked points on its hips, turned by `carried`.
template <class Change, class Carried>
void edit_with_points(Take& take, const Change& change, const Carried& carried) {
  const std::vector<Vec3> path = take.input ? take.motion.hips : std::vector<Vec3>();
  change(take.motion);
  if (!take.input) return;
  take.input->transform([&](int frame, const Vec3& point) -> Vec3 {
    return take.motion.hips[frame] + carried(Vec3(point - path[frame]));
  });
}

/// Only frames in which someone is seen are searched, since the others hold a pose.
void loop_takes(Baked& baked, const Settings& settings) {
  Span searched = baked.takes.front().seen;
  for (const Take& take : baked.takes)
    searched = {std::min(searched.begin, take.seen.begin), std::max(searched.end, take.seen.end)};
  std::vector<const Motion*> people;
  people.reserve(baked.takes.size());
  for (Take& take : baked.takes) {
    take.whole = searched;
    hold_ends(take);
    people.push_back(&take.motion);
  }
  const Span frames = find_loop(people);
  const Span kept = people.front()->timeline.numbers(frames);
  baked.notes.push_back({"loop",
                         "loop",
                         fmt::format("frames {} to {} made into a loop", kept.begin, kept.end - 1),
                         kept.length(),
                         {kept}});
  for (Take& take : baked.takes) {
    make_loop(take.motion, frames, settings.feet);
    take.input.reset();
    take.whole = kept;
    take.seen = take.seen.within(kept);
  }
  // A loop is cut from anywhere in the room. Everyone moves alike, so that the first person's root starts at
  // the origin.
  const Vec3 start = smooth_path(baked.takes.front().motion).front().place;
  for (Take& take : baked.takes) translate(take.motion, -start);
}

/// The figures of several takes as those of one. Each counts by the frames that it was measured on.
Quality pooled(const std::vector<Baked>& pieces, Quality Take::*which) {
  Quality all;
  for (const QualityFigure& figure : kQualityFigures) {
    double sum = 0;
    double weights = 0;
    for (const Baked& piece : pieces) {
      const Take& take = piece.takes.front();
      const std::optional<double>& value = take.*which.*figure.value;
      if (!value) continue;
      double frames = take.seen.length();
      if (figure.value == &Quality::slide_cm_per_s) {
        frames = 0;
        for (const Contact& foot : take.standing) frames += foot.frames.length() - 1;
      }
      sum += *value * frames / piece.source.fps;
      weights += frames / piece.source.fps;
    }
    if (weights > 0) all.*figure.value = sum / weights;
  }
  return all;
}

/// Measures the whole as a conversion is measured: slide counts where the inputs stand, whichever feet were
/// planted.
void assess_join(const std::vector<Baked>& pieces, const std::vector<Span>& places, Take& whole) {
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const Take& take = pieces[index].takes.front();
    const double step = pieces[index].source.fps / whole.motion.fps;
    const Timeline placed{take.whole.begin - places[index].begin * step, step};
    const Timeline own{static_cast<double>(take.seen.begin)};
    for (const Contact& foot : take.standing)
      whole.standing.push_back({foot.part, placed.frames(own.numbers(foot.frames)).within(places[index])});
  }
  whole.before = pooled(pieces, &Take::before);
  whole.after = measure_quality(whole.motion, whole.standing);
  whole.after.distance_mm = pooled(pieces, &Take::after).distance_mm;
}

/// A piece's notes count its own frames, which mean nothing in the whole.
void add_notes_of(const Baked& piece, Notes& notes) {
  for (const Notes* own : {&piece.notes, &piece.takes.front().notes}) {
    for (Note note : *own) {
      note.frames.clear();
      note.spots.clear();
      if (!piece.source.name.empty())
        note.text = fmt::format("{}: {}", printable(piece.source.name), note.text);
      notes.push_back(std::move(note));
    }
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

Baked joined_takes(std::vector<Baked> pieces, const Settings& settings, Detail detail) {
  if (pieces.size() < 2) fail("a join needs at least two takes");
  Baked result;
  std::vector<Motion> motions;
  std::vector<std::string> names;
  for (Baked& piece : pieces) {
    add_notes_of(piece, result.notes);
    motions.push_back(std::move(piece.takes.front().motion));
    names.push_back(piece.source.name);
  }
  Joined whole = join(std::move(motions), settings.join, settings.feet);
  Note seams{"join", "seams", counted(size_of(pieces) - 1, "seam") + " closed", size_of(pieces) - 1};
  for (const Span place : std::span(whole.pieces).subspan(1))
    seams.frames.push_back({place.begin, place.begin + 1});
  result.notes.push_back(std::move(seams));
  Take& take = result.takes.emplace_back("1", std::move(whole.motion));
  if (detail != Detail::Motion) assess_join(pieces, whole.pieces, take);
  const Motion& motion = take.motion;
  result.source = {.name = joined(names, " + "),
                   .format = "join",
                   .frames = motion.frames(),
                   .fps = motion.fps,
                   .seconds = motion.frames() / motion.fps,
                   .people = {{{.ids = {"1"}}, {motion.numbers()}}}};
  return result;
}

Baked bake_joined(const std::vector<std::filesystem::path>& files, const Settings& settings, Detail detail) {
  if (settings.person == "all") fail("a join takes one person of each file; give --person an id");
  if (!settings.views.files.empty())
    fail("--view belongs to one take; convert each with its views, and join the results");
  Settings unedited = settings;
  unedited.mirror.enabled = unedited.turn.enabled = unedited.loop.enabled = unedited.in_place.enabled =
      unedited.start_frame.enabled = false;
  unedited.face.file.clear();
  std::vector<Baked> pieces;
  for (const std::filesystem::path& file : files) {
    Input input(file);
    pieces.push_back(bake(input, unedited, std::min(detail, Detail::Quality)));
    pieces.back().takes.front().input.reset();
  }
  Baked result = joined_takes(std::move(pieces), settings, detail);
  take_face_from_file(result, settings);
  apply_edits(result, settings);
  return result;
}

}  // namespace posebake
