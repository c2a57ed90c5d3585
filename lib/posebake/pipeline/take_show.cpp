#include "posebake/pipeline/take_show.hpp"

#include "posebake/core/text.hpp"
#include "posebake/pipeline/advice.hpp"
#include "posebake/pipeline/cast.hpp"
#include "posebake/pipeline/summary.hpp"
#include "posebake/pipeline/view_show.hpp"

namespace posebake {
namespace {

/// A preview takes any rate and any rig.
constexpr OutputFormat kPreviewFormat{.name = "a preview"};

/// The bone that begins at a tracked point, or nearest to it.
Bone bone_at(Point point) {
  const Point left = on(Side::Left, point);
  const Bone bone = left == Point::Pelvis         ? Bone::Hips
                    : left == Point::Spine        ? Bone::Chest
                    : left == Point::Chest        ? Bone::UpperChest
                    : left == Point::Neck         ? Bone::Neck
                    : left < Point::LeftClavicle  ? Bone::Head
                    : left == Point::LeftClavicle ? Bone::LeftShoulder
                    : left == Point::LeftShoulder ? Bone::LeftUpperArm
                    : left == Point::LeftElbow    ? Bone::LeftLowerArm
                    : left < Point::LeftHip       ? Bone::LeftHand
                    : left == Point::LeftHip      ? Bone::LeftUpperLeg
                    : left == Point::LeftKnee     ? Bone::LeftLowerLeg
                    : left == Point::LeftToe      ? Bone::LeftToes
                                                  : Bone::LeftFoot;
  return on(side_of(point).value_or(Side::Left), bone);
}

/// The frames of a shown motion that have these numbers. There is at least one, unless they lie outside the
/// take.
Span shown_frames(Span numbers, const Take& take, const Motion& shown) {
  numbers = numbers.within(take.whole);
  if (numbers.length() == 0) return {};
  const Span frames = shown.timeline.frames(numbers);
  const int after_t_pose =
      static_cast<int>(std::ceil(shown.timeline.frame_at(take.whole.begin) - Timeline::kRounding));
  const int begin = std::clamp(frames.begin, std::max(after_t_pose, 0), shown.frames() - 1);
  return {begin, std::clamp(frames.end, begin + 1, shown.frames())};
}

/// What a page calls a frame. It is -1 for one that was put before the take.
int shown_number(int frame, const Take& take, const Motion& shown) {
  if (shown.timeline.number_at(frame) < take.whole.begin - Timeline::kRounding) return -1;
  return std::clamp(shown.timeline.number(frame), -1, take.whole.end - 1);
}

/// The tracked points in each frame that is shown, scaled about the hips to the legs of that body.
PointTracks fitted_input(const PointTracks& input, const Take& take, const Motion& shown) {
  const float scale = shown.skeleton.leg_length() / take.motion.skeleton.leg_length();
  const int columns = size_of(input.list());
  PointTracks fitted(input.list(), Channels<Vec3>(shown.frames(), columns, Vec3::Zero()),
                     Channels<float>(shown.frames(), columns, 0), shown.fps);
  const Span frames = shown_frames(take.seen, take, shown);
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    const int number = std::clamp(shown.timeline.number(frame), take.seen.begin, take.seen.end - 1);
    const int row = input.timeline.frame(number);
    const Vec3& hips = take.motion.hips[take.motion.timeline.frame(number)];
    for (const Point point : input.list()) {
      fitted.at(frame, point) = shown.hips[frame] + scale * (input.at(row, point) - hips);
      fitted.confidence_at(frame, point) = input.confidence_at(row, point);
    }
  }
  return fitted;
}

std::vector<Mark> marks_of(const Take& take, const Motion& motion, bool is_mirrored) {
  const auto shown = [&](Span numbers) { return shown_frames(numbers, take, motion); };
  std::vector<Mark> marks;
  for (const Note& note : take.notes) {
    if (note.kind == "contacts")
      continue;  // A planted foot is no repair, and has a mark of its own under it.
    Mark mark{note.text, note.warning};
    for (const Span span : note.frames) {
      if (shown(span).length() > 0) mark.frames.push_back(shown(span));
    }
    // A joint keeps the name that it has in the input. Only retargeting comes after the mirror.
    const bool crosses = is_mirrored && note.stage != "retarget";
    for (const Spot& spot : note.spots) {
      const Bone bone = bone_at(spot.joint);
      if (shown(spot.frames).length() > 0)
        mark.joints.push_back({name_of(spot.joint), crosses ? mirrored(bone) : bone, shown(spot.frames)});
    }
    for (Repair& repair : repairs_of(note, take.motion.fps)) {
      repair.frames = shown(repair.numbers);
      if (repair.frames.length() > 0) mark.repairs.push_back(std::move(repair));
    }
    if (!mark.frames.empty() && (!mark.joints.empty() || total_length(note.frames) < take.seen.length()))
      marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace

Show show_of(Baked& baked, const Settings& settings, const std::optional<Rig>& avatar) {
  const Casting casting(baked.takes, settings, avatar);
  const std::vector<Staging> stagings = casting.stagings(kPreviewFormat);
  const std::vector<std::string> paths = avatar_paths(settings);
  Show show{.title = to_utf8(to_path(baked.source.name).filename()), .parts = distrust_parts()};
  for (std::size_t index = 0; index < baked.takes.size(); ++index) {
    Take& take = baked.takes[index];
    hold_ends(take);
    const std::optional<Rig>& rig = casting.avatar(index);
    Notes said;
    Figure figure{
        .label = baked.takes.size() > 1 ? "person " + person_label(baked.source, take.person) : "",
        .colour = person_colour(index, baked.takes.size()),
        .motion = Adapted(take.motion, kPreviewFormat, settings, rig, said, stagings[index]).motion()};
    figure.character =
        rig && rig->mesh ? skinned_character(*rig, said) : mannequin(figure.motion.skeleton, figure.colour);
    if (rig) {
      figure.character.name = to_utf8(to_path(paths[std::min(index, paths.size() - 1)]).filename());
      if (!rig->mesh) figure.character.name += " (it has no mesh, so this is a mannequin of its size)";
      if (index < paths.size()) show.title += (index == 0 ? " on " : ", ") + figure.character.name;
    }
    add_output_notes(std::move(said), take);

    figure.seen = baked.takes.size() > 1 ? shown_frames(take.seen, take, figure.motion)
                                         : Span{0, figure.motion.frames()};
    if (take.input) figure.input = fitted_input(*take.input, take, figure.motion);
    figure.marks = marks_of(take, figure.motion, settings.mirror.enabled);
    if (show.cameras.empty())
      show.cameras = shown_cameras(baked, take, figure.motion, settings.mirror.enabled);
    figure.distrust = distrust_option(baked.source, take.person);
    for (int frame = show.frames(); frame < figure.motion.frames(); ++frame)
      show.numbers.push_back(shown_number(frame, take, figure.motion));
    show.figures.push_back(std::move(figure));
  }
  const bool has_skin = avatar && avatar->mesh;
  show.overlays = {.skeleton = !has_skin, .input = !has_skin};
  return show;
}

void put_beside(Show before, Show& after) {
  Figure& raw = before.figures.front();
  Figure& clean = after.figures.front();
  // Both follow one path, so that they stay side by side from the front and from the side.
  const Vec3 gap = -1.7F * clean.motion.skeleton.leg_length() * Vec3(1, 0, 1);
  std::vector<Vec3> shifts(after.frames());
  for (int frame = 0; frame < after.frames(); ++frame)
    shifts[frame] = gap + after.centre(frame) - before.centre(frame);
  for (int frame = 0; frame < after.frames(); ++frame) {
    raw.motion.hips[frame] += shifts[frame];
    if (raw.input) raw.input->shift(frame, shifts[frame]);
  }
  raw.motion.contacts.clear();
  raw.label = "before";
  clean.label = "after";
  after.figures.push_back(std::move(raw));
}

}  // namespace posebake
