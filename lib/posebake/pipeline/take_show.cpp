#include "posebake/pipeline/take_show.hpp"

#include "posebake/core/text.hpp"
#include "posebake/pipeline/cast.hpp"
#include "posebake/pipeline/summary.hpp"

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

/// Between the frames of a take and those that are shown, which may have another rate and a T-pose before
/// them.
struct Timing {
  Timing(const Take& take, const Motion& shown, const Settings& settings)
      : lead(settings.t_pose_first ? 1 : 0),
        ratio(take.motion.fps / shown.fps),
        take_frames(take.motion.frames()),
        shown_frames(shown.frames()) {}

  int in_take(int frame) const { return std::clamp(nearest_int((frame - lead) * ratio), 0, take_frames - 1); }
  /// Empty for a span that lies outside the take.
  Span shown(Span span) const {
    if (span.end <= 0 || span.begin >= take_frames || span.length() <= 0) return {};
    const auto edge = [&](int frame) {
      return std::clamp(static_cast<int>(std::ceil((frame - 0.5) / ratio)) + lead, lead, shown_frames);
    };
    const int begin = std::min(edge(span.begin), shown_frames - 1);
    return {begin, std::max(begin + 1, edge(span.end))};
  }

  int lead;
  double ratio;
  int take_frames;
  int shown_frames;
};

/// The tracked points, scaled about the hips to the legs of the body that is shown.
PointTracks fitted_input(const Take& take, const Motion& shown, const Timing& timing) {
  const PointTracks& input = *take.input;
  const float scale = shown.skeleton.leg_length() / take.motion.skeleton.leg_length();
  const Span frames = timing.shown({input.first_frame, input.first_frame + input.frames()});
  const int columns = size_of(input.list());
  PointTracks fitted(input.list(), Grid<Vec3>(frames.length(), columns, Vec3::Zero()),
                     Grid<float>(frames.length(), columns, 0), shown.fps);
  fitted.first_frame = frames.begin;
  for (int row = 0; row < frames.length(); ++row) {
    const int at = timing.in_take(frames.begin + row);
    const int from = std::clamp(at - input.first_frame, 0, input.frames() - 1);
    for (const Point point : input.list()) {
      fitted.at(row, point) =
          shown.hips[frames.begin + row] + scale * (input.at(from, point) - take.motion.hips[at]);
      fitted.confidence_at(row, point) = input.confidence_at(from, point);
    }
  }
  return fitted;
}

std::vector<Mark> marks_of(const Take& take, const Timing& timing, bool is_mirrored) {
  const auto shown = [&](Span span) {
    return timing.shown({span.begin + take.note_shift, span.end + take.note_shift});
  };
  std::vector<Mark> marks;
  for (const Note& note : take.notes) {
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
    if (!mark.frames.empty() && (!mark.joints.empty() || total_length(note.frames) < take.motion.frames()))
      marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace

Show show_of(Baked& baked, const Settings& settings, const std::optional<Rig>& avatar) {
  const Casting casting(baked.takes, settings, avatar);
  const std::vector<Staging> stagings = casting.stagings(kPreviewFormat);
  const std::vector<std::string> paths = avatar_paths(settings);
  Show show{.title = to_utf8(to_path(baked.source.name).filename())};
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

    const Timing timing(take, figure.motion, settings);
    figure.seen = baked.takes.size() > 1 ? timing.shown(take.seen) : Span{0, figure.motion.frames()};
    if (take.input) figure.input = fitted_input(take, figure.motion, timing);
    figure.marks = marks_of(take, timing, settings.mirror.enabled);
    for (int frame = show.frames(); frame < figure.motion.frames(); ++frame)
      show.numbers.push_back(frame < timing.lead ? -1
                                                 : std::max(-1, timing.in_take(frame) - take.note_shift));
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
  for (int frame = 0; frame < after.frames(); ++frame) raw.motion.hips[frame] += shifts[frame];
  for (int row = 0; raw.input && row < raw.input->frames(); ++row)
    raw.input->shift(row, shifts[raw.input->first_frame + row]);
  raw.motion.contacts.clear();
  raw.label = "before";
  clean.label = "after";
  after.figures.push_back(std::move(raw));
}

}  // namespace posebake
