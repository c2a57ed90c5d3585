#include "posebake/pipeline/bake.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/joints/posed.hpp"
#include "posebake/interpret/interpret.hpp"
#include "posebake/interpret/labels.hpp"
#include "posebake/interpret/time_grid.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/joints.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/pipeline/assess.hpp"
#include "posebake/pipeline/edits.hpp"
#include "posebake/pipeline/face_input.hpp"
#include "posebake/pipeline/stages.hpp"

namespace posebake {
namespace {

/// The numbers of the frames to convert, out of `frames`.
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

std::vector<Appearance> appearances(const Cast& cast) {
  std::vector<Appearance> people;
  for (const Observations& person : cast.people) {
    const PointTracks& points = person.points;
    std::vector<Span> seen = spans_where(points.frames(), [&](int frame) {
      return std::ranges::any_of(points.confidence,
                                 [&](const std::vector<float>& one) { return one[frame] > 0; });
    });
    for (Span& span : seen) span = points.timeline.numbers(span);
    people.push_back({cast.identities[people.size()], std::move(seen)});
  }
  return people;
}

/// Returns the indices of those whom `--person` asks for.
std::vector<int> chosen_people(const std::vector<Appearance>& people, const std::string& wanted,
                               Notes& notes) {
  std::vector<int> chosen;
  std::vector<std::string> others;
  for (int index = 0; index < size_of(people); ++index) {
    const Appearance& person = people[index];
    if (wanted == "all" || person.answers_to(wanted) || (wanted == "auto" && index == 0)) {
      chosen.push_back(index);
    } else {
      others.push_back(person.label);
    }
  }
  if (chosen.empty()) fail("has no person {}; there is {}", quote(wanted), joined(others));
  if (wanted == "auto" && !others.empty()) {
    notes.push_back({"people", "others_left_out",
                     fmt::format("person {} is seen longest; also there: {} (--person ID|all)",
                                 people.front().label, joined(others)),
                     size_of(others)});
  }
  return chosen;
}

/// A warning and no error, since one batch may hold inputs of several kinds.
void note_unused_settings(const InputFormat& format, const Settings& settings, Notes& notes) {
  const ReadOptions& read = settings.read;
  const bool holds_joints = format.read_joints != nullptr && !format.holds_rotations;
  const bool lacks_rig = format.lacks_rig;
  std::vector<std::string> unused;
  if (read.layout != "auto" && !holds_joints) unused.emplace_back("--layout");
  if (read.handedness != "auto" && !holds_joints) unused.emplace_back("--input-handedness");
  if (read.size != "auto" && !holds_joints) unused.emplace_back("--input-size");
  if (read.fov_deg > 0 && !holds_joints) unused.emplace_back("--input-fov");
  const bool is_finished = format.read_joints == nullptr && !settings.clean_motion;
  if (!settings.distrust.empty() && is_finished) unused.emplace_back("--distrust");
  for (const std::string& view : view_paths(settings)) {
    if (is_finished) unused.push_back("--view " + view);
  }
  if (!read.clip.empty() && !format.has_clips) unused.emplace_back("--clip");
  if (read.unit != "auto" && !holds_joints && !format.has_open_unit) unused.emplace_back("--input-unit");
  if (read.up != "auto" && !holds_joints && !format.has_open_up) unused.emplace_back("--input-up");
  if (!read.avatar.empty() && !lacks_rig) unused.emplace_back("--input-avatar");
  const bool has_no_rig_to_map = format.read_joints != nullptr || (lacks_rig && read.avatar.empty());
  if ((!read.bone_map.empty() && has_no_rig_to_map) ||
      (!settings.bone_map.empty() && settings.avatar.empty()))
    unused.emplace_back("a bone map without its avatar");
  if (unused.empty()) return;
  notes.push_back(warning("input", "unused_settings",
                          fmt::format("no effect on this {} input: {}", format.name, joined(unused)),
                          size_of(unused)));
}

/// Frames to hold before the first, so that the motion starts with the video.
int lead_in(const Source& source, const Settings& settings, Notes& notes) {
  if (source.start_frame == 0 || !settings.start_frame.enabled || settings.frames != ":" ||
      settings.loop.enabled)
    return 0;
  notes.push_back(
      {"start_frame", "held_start",
       fmt::format("first pose held for {}, as start_frame.txt says", counted(source.start_frame, "frame")),
       source.start_frame});
  return source.start_frame;
}

/// Raises motions that were made for a floor well below Y = 0. Everyone is raised alike.
void raise_to_floor(std::vector<MotionFile>& people, Notes& notes) {
  constexpr float kLeastDepth = 0.1F;  // In legs. Less is the sole of a shoe.
  float depth = 0;
  for (const MotionFile& person : people) {
    const Motion& motion = person.motion;
    const std::vector<float> heights = sampled(motion.frames(), [&](int frame) {
      return std::min(limb_pose(motion, frame, {Side::Left, true}).end.y(),
                      limb_pose(motion, frame, {Side::Right, true}).end.y());
    });
    const float own = motion.skeleton.rest_position(Bone::LeftFoot).y() - percentile(heights, 0.25F);
    if (own >= kLeastDepth * motion.skeleton.leg_length()) depth = std::max(depth, own);
  }
  if (depth == 0) return;
  for (MotionFile& person : people) {
    for (Vec3& hips : person.motion.hips) hips.y() += depth;
  }
  notes.push_back({.stage = "floor",
                   .kind = "floor_height",
                   .text = fmt::format("floor found at {} mm", nearest_int(-1000 * depth)),
                   .figures = {{"height_mm", -1000 * depth}}});
}

/// Gives the face of the person with these ids, at the recording's rate and from its first frame.
using FaceFinder = std::function<Face(const std::vector<std::string>& ids)>;

Baked bake_with_faces(Recording recording, const FaceFinder& faces, const Settings& settings, Detail detail) {
  Baked baked;
  Source& source = baked.source = {.layout = recording.layout,
                                   .space = recording.space,
                                   .traits = recording.traits,
                                   .frames = grid_frames(recording),
                                   .fps = recording.fps,
                                   .start_frame = recording.start_frame,
                                   .takes_distrust = true};
  source.seconds = source.frames / source.fps;
  Span whole = chosen_frames(settings, source.frames, baked.notes);
  Cast cast = find_people_in_views(std::move(recording), whole, settings, baked.filming, baked.notes);
  distrust(cast, settings.distrust, source.frames, baked.notes);
  source.people = appearances(cast);
  const std::vector<int> chosen = chosen_people(source.people, settings.person, baked.notes);

  std::vector<Timeline> timelines;
  timelines.reserve(chosen.size());
  for (const int index : chosen) timelines.push_back(cast.people[index].points.timeline);
  baked.takes.resize(chosen.size());
  Everyone everyone = std::make_shared<const std::vector<Observations>>(std::move(cast.people));
  Scene scene = detail == Detail::Motion ? animate(std::move(everyone), chosen, settings)
                                         : animate_and_assess(everyone, chosen, settings,
                                                              source.traits.travel, detail, baked.takes);
  baked.notes.insert(baked.notes.end(), scene.notes.begin(), scene.notes.end());

  whole.begin -= lead_in(source, settings, baked.notes);
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    Take& take = baked.takes[index];
    take.person = source.people[chosen[index]].ids.front();
    take.motion = std::move(scene.people[index].motion);
    take.motion.timeline = timelines[index];
    take.seen = take.motion.numbers();
    take.whole = whole;
    take.notes = std::move(scene.people[index].notes);
    number_frames(take.notes, take.motion.timeline);
    if (faces && (index > 0 || settings.face.file.empty()))
      give_face(take, faces(source.people[chosen[index]].ids));
  }
  take_face_from_file(baked, settings);
  apply_edits(baked, settings);
  if (baked.takes.size() == 1) hold_ends(baked.takes.front());
  return baked;
}

/// The body is cleaned up as a tracker's, and the face stays as it is.
Baked bake_cleaned(const std::vector<MotionFile>& people, const Settings& settings, Detail detail) {
  Notes notes;
  Recording recording = interpret(dump_of(people), settings.read, notes);
  const auto own_face = [&, fps = recording.fps](const std::vector<std::string>& ids) {
    Face face = face_of(std::ranges::find(people, ids.front(), &MotionFile::person)->motion);
    face.fps = fps;
    return face;
  };
  Baked cleaned = bake_with_faces(std::move(recording), own_face, settings, detail);
  cleaned.notes.insert(cleaned.notes.begin(), notes.begin(), notes.end());
  cleaned.source.lacking =
      std::ranges::find(people, cleaned.takes.front().person, &MotionFile::person)->lacking;
  return cleaned;
}

std::vector<MotionFile> from_format(std::vector<MotionFile> people, std::string_view format) {
  for (MotionFile& person : people) person.motion.face_format = format;
  return people;
}

}  // namespace

void hold_ends(Take& take) { crop(take.motion, take.motion.timeline.frames(take.whole)); }

Motion whole_motion(const Take& take) { return retime(take.motion, take.motion.timeline.frames(take.whole)); }

Baked bake(Recording recording, const Settings& settings, Detail detail) {
  return bake_with_faces(std::move(recording), {}, settings, detail);
}

Baked bake(std::vector<MotionFile> people, const Settings& settings, Detail detail) {
  if (people.empty()) fail("{}", kMovesNoBone);
  for (MotionFile& person : people) {
    if (!settings.face.enabled) set_face(person.motion, {});
  }
  if (settings.clean_motion) return bake_cleaned(people, settings, detail);
  Baked baked;
  Source& source =
      baked.source = {.space = people.front().space,
                      .frames = people.front().motion.frames(),
                      .fps = settings.read.fps > 0 ? settings.read.fps : people.front().motion.fps};
  source.seconds = source.frames / source.fps;
  std::vector<std::string> ids(people.size());
  std::ranges::transform(people, ids.begin(), &MotionFile::person);
  for (const std::string& id : ids)
    source.people.push_back({{{id}, short_label(id, ids)}, {{0, source.frames}}});
  const std::vector<int> chosen = chosen_people(source.people, settings.person, baked.notes);
  source.lacking = people[chosen.front()].lacking;
  if (settings.floor.enabled) raise_to_floor(people, baked.notes);
  const Span frames = chosen_frames(settings, source.frames, baked.notes);
  for (const int index : chosen) {
    Motion& motion = people[index].motion;
    motion.fps = source.fps;
    motion.timeline = {};
    crop(motion, frames);
    motion.contacts = settings.feet.enabled ? contacts_of(motion, settings.feet) : Contacts();
    Take& take = baked.takes.emplace_back(ids[index], std::move(motion));
    if (detail == Detail::Motion) continue;
    const PointTracks joints = joints_of(take.motion);
    take.standing = standing_feet(joints, Travel::Full);
    take.before = take.after = measure_quality(take.motion, take.standing, &joints);
  }
  take_face_from_file(baked, settings);
  apply_edits(baked, settings);
  return baked;
}

Baked bake(Motion motion, Source source, const Settings& settings, Detail detail) {
  std::vector<MotionFile> alone;
  alone.push_back({std::move(motion), source.space});
  Baked baked = bake(std::move(alone), settings, detail);
  baked.source.name = std::move(source.name);
  baked.source.format = std::move(source.format);
  return baked;
}

Baked bake(Dump dump, const Settings& settings, Detail detail) {
  Notes notes;
  TrackedFaces faces(dump, settings);
  if (dump.bodies.empty() && !faces.empty()) fail("holds no body, only a face; give it as --face");
  Recording recording = interpret(std::move(dump), settings.read, notes);
  faces.meet(recording, notes);
  Baked baked =
      bake_with_faces(std::move(recording), std::bind_front(&TrackedFaces::of, &faces), settings, detail);
  baked.notes.insert(baked.notes.begin(), notes.begin(), notes.end());
  return baked;
}

Baked bake(Input& input, const Settings& settings, Detail detail) {
  return blaming(input.name(), [&] {
    const InputFormat& container = input_format(input, settings.read);
    Notes notes;
    Dump dump =
        container.read_joints != nullptr ? container.read_joints(input, settings.read, notes) : Dump();
    const InputFormat& format = format_of(container, dump);
    note_unused_settings(format, settings, notes);
    Baked baked = format.read_motion != nullptr
                      ? bake(from_format(format.read_motion(input, settings.read)(settings.read.clip, notes),
                                         format.name),
                             settings, detail)
                      : bake(std::move(dump), settings, detail);
    baked.source.name = input.name();
    baked.source.format = format.name;
    baked.source.lacks_by_format = format.has_fixed_bones;
    baked.notes.insert(baked.notes.begin(), notes.begin(), notes.end());
    return baked;
  });
}

Compared comparable(Motion motion, const Source& source) {
  return {std::move(motion), source.lacking, source.lacks_by_format, source.format};
}

}  // namespace posebake
