#include "posebake/interpret/interpret.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/joints/tracker.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/interpret/choose_layout.hpp"
#include "posebake/interpret/clock.hpp"
#include "posebake/interpret/guess_space.hpp"
#include "posebake/interpret/hands.hpp"
#include "posebake/interpret/keypoints.hpp"
#include "posebake/interpret/markers.hpp"
#include "posebake/interpret/network_cells.hpp"
#include "posebake/interpret/orientations.hpp"
#include "posebake/interpret/picture.hpp"
#include "posebake/interpret/traits.hpp"
#include "posebake/kinematics/joints.hpp"

namespace posebake {
namespace {

/// In metres. A point beyond it is missing: no tracker saw it, and the solver's products would overflow.
constexpr float kFurthest = 1e5F;

/// Files score from 0 to 1, from 0 to 100, or in a Kinect's levels: 0 none, 1 inferred, 2 or 3 tracked.
void normalise_confidence(Dump& dump) {
  float most = 0;
  for (const Body& body : dump.bodies) {
    for (const float value : body.confidence.cells())
      most = value > most && value < kMaxCoordinate ? value : most;
  }
  for (Body& body : dump.bodies) {
    if (body.confidence.empty() || most == 0) {
      body.confidence = Grid<float>(body.position.rows(), body.position.columns(), 1);
      continue;
    }
    for (float& value : body.confidence.cells()) {
      if (most == 2 || most == 3) {
        value = value == 1 ? kInferred : value;
      } else if (most > 3) {
        value /= most;
      }
      value = std::isnan(value) ? 1 : std::clamp(value, 0.0F, 1.0F);
    }
  }
}

/// A joint that is not a number, or exactly at the origin, is missing. A pelvis that stays at the
/// origin throughout is not: the source has centred the body.
void mark_missing(Body& body, const JointMatch& match) {
  int root = -1;
  for (int joint = 0; joint < size_of(match); ++joint)
    root = match[joint] != nullptr && match[joint]->point == Point::Pelvis ? joint : root;
  bool centred = false;
  for (int row = 0; root >= 0 && row < body.position.rows(); ++row) {
    centred |= body.position(row, root) == Vec3::Zero();
    if (is_present(body.position(row, root))) root = -1;
  }
  for (int row = 0; row < body.position.rows(); ++row) {
    bool anything = false;
    for (int joint = 0; joint < body.position.columns(); ++joint) {
      const bool present = is_present(body.position(row, joint));
      anything |= present;
      if (present) continue;
      body.position(row, joint).setZero();
      body.confidence(row, joint) = 0;
    }
    if (centred && root >= 0 && anything) body.confidence(row, root) = 1;
  }
}

/// The flags first, then a user's layout, then the format.
SpaceHints known_space(const ReadOptions& options, const Layout& layout, const SpaceHints& format) {
  const SpaceHints own = layout.built_in ? SpaceHints() : layout.space;
  const auto first_of = [](const auto& a, const auto& b, const auto& c) { return a ? a : b ? b : c; };
  const std::optional<Axis> up = first_of(axis_named(options.up), own.up, format.up);
  return {up,
          own.facing        ? own.facing
          : up == format.up ? format.facing
                            : std::nullopt,
          first_of(handedness_named(options.handedness), own.handedness, format.handedness),
          first_of(unit_named(options.unit), own.metres_per_unit, format.metres_per_unit)};
}

/// The body that is seen longest. Throws if none has a point.
const Body& main_body(Dump& dump) {
  const bool had_bodies = !dump.bodies.empty();
  std::erase_if(dump.bodies,
                [](const Body& body) { return std::ranges::none_of(body.position.cells(), is_present); });
  if (dump.bodies.empty()) {
    fail("holds no body: {} its {}",
         had_bodies ? "every point is zero or not a number in" : "nobody was tracked in",
         counted(size_of(dump.times), "frame"));
  }
  return *std::ranges::max_element(dump.bodies, {}, [](const Body& body) { return body.frames.size(); });
}

/// A misspelt name would otherwise cost its joint without a word.
void note_unknown_joints(const Dump& dump, const JointMatch& match, const std::optional<HandColumns>& hands,
                         Notes& notes) {
  const bool is_named = dump.joint_names.size() == match.size();
  std::vector<std::string> unknown;
  for (int joint = 0; joint < size_of(match); ++joint) {
    if (match[joint] == nullptr && (!hands || std::ranges::count(*hands, joint) == 0))
      unknown.push_back(is_named ? dump.joint_names[joint] : fmt::format("number {}", joint));
  }
  note_left_out("unknown joint", unknown, notes);
}

/// Leaves each body with the columns of `recording.points`, in posebake's space.
void convert_bodies(const JointMatch& match, QuaternionOrder order, Recording& recording) {
  std::vector<int> columns;
  for (int joint = 0; joint < size_of(match); ++joint) {
    if (match[joint] == nullptr || !match[joint]->point) continue;
    columns.push_back(joint);
    recording.points.push_back(*match[joint]->point);
  }
  const SpaceMap map(recording.space);
  for (Body& body : recording.bodies) {
    body.orientations = bone_orientations(body, match, recording.space, order);
    body.quaternions = {};
    body.picture = {};
    if (columns.size() < match.size()) body.pick(columns);
    parallel_frames(body.position.rows(), [&](int row) {
      for (int column = 0; column < body.position.columns(); ++column) {
        Vec3& position = body.position(row, column);
        position = map.to_ours(position);
        if (position.cwiseAbs().sum() < kFurthest) continue;
        position.setZero();
        body.confidence(row, column) = 0;
      }
    });
  }
}

TrackerModel tracker_of(const Layout& layout, const SourceTraits& traits) {
  TrackerModel tracker = layout.tracker;
  for (const BuiltInFile& file : built_in_files("trackers")) {
    if (layout.built_in && traits.travel == Travel::None && file.stem() == layout.name + "-centred")
      change_tracker(tracker, file.text);
  }
  if (traits.travel != Travel::Full || traits.on_rays || traits.depth_camera) return tracker;
  // Joints that were placed in a room, by several cameras or by markers, have no axis that is worse than the
  // others, and those axes are meant to be level. What a user's layout changed still holds.
  const TrackerModel video = built_in_tracker("video");
  const TrackerModel capture = built_in_tracker("animation");
  for (const auto value : {&TrackerModel::depth_factor, &TrackerModel::tilt_evidence, &TrackerModel::hands,
                           &TrackerModel::feet}) {
    if (tracker.*value == video.*value) tracker.*value = capture.*value;
  }
  return tracker;
}

Recording interpret_posed(Dump dump, const PosedSource& posed, const ReadOptions& options, Notes& notes) {
  Recording recording{.space = posed.space,
                      .points = skeleton_points(),
                      .traits = {posed.is_centred ? Travel::None : Travel::Full, !posed.is_centred},
                      .tracker = posed.tracker,
                      .frame_count = size_of(dump.times)};
  read_clock(dump, options.fps, recording, notes);
  recording.bodies = std::move(dump.bodies);
  return recording;
}

}  // namespace

Recording interpret(Dump dump, const ReadOptions& options, Notes& notes) {
  if (const std::optional<PosedSource> posed = dump.posed)
    return interpret_posed(std::move(dump), *posed, options, notes);
  separate_pictures(dump);
  const bool lacks_unit = options.unit == "auto" && !dump.space.metres_per_unit;
  bool is_flat = lacks_unit && flatten_if_2d(dump);
  const bool declared = options.layout != "auto";
  const Layout* named = declared || !dump.layout.empty() ? nullptr : layout_by_name(dump);
  if (named == nullptr && (!declared || options.layout == "markers")) centres_from_markers(dump, notes);
  const Body& body = main_body(dump);
  const Layout layout = declared              ? load_layout(options.layout)
                        : named != nullptr    ? *named
                        : dump.layout.empty() ? guess_layout(dump, body, is_flat)
                                              : load_layout(dump.layout);
  const bool fixed = layout.built_in && layout.name == dump.layout && has_count(layout, dump.joint_count);
  const JointMatch match =
      fixed ? match_in_order(layout, dump.joint_count) : match_layout(layout, dump, body);
  if (!declared && !fixed) notes.push_back({"read", "guessed_layout", "layout " + layout.name});
  if (lacks_unit && !is_flat && layout.built_in && are_network_cells(body, match)) {
    leave_network_cells(dump, match);
    notes.push_back({"read", "guessed_space",
                     "joints taken as cells of RTMW3D's input, assuming a performer of typical size"});
  }
  const bool may_be_picture = (is_flat || !layout.depth_camera) && !dump.space.metres_per_unit &&
                              (layout.built_in || !layout.space.metres_per_unit);
  if (may_be_picture && lacks_unit && !is_flat && has_scores_for_depth(body, match)) {
    flatten_keypoints(dump);
    is_flat = true;
  }
  if (is_flat) drop_flat_hands(dump, layout, notes);
  const std::optional<HandColumns> hands = is_flat ? std::nullopt : find_hands(dump, body, layout);
  note_unknown_joints(dump, match, hands, notes);

  Recording recording{
      .layout = layout.name, .frame_count = size_of(dump.times), .start_frame = dump.start_frame};
  Notes of_clock;
  read_clock(dump, options.fps, recording, of_clock);
  normalise_confidence(dump);
  SpaceHints known = known_space(options, layout, dump.space);
  gather_hands(dump, match, hands);
  const std::optional<Lens> lens =
      may_be_picture ? place_on_rays(dump, body, match, options, recording, is_flat, notes) : std::nullopt;
  recording.traits.on_rays = lens.has_value();
  if (recording.traits.on_rays) {
    known = {known.up && known.up != Axis::PosY ? known.up : Axis::NegY, Axis::NegZ,
             is_flat ? known.handedness.value_or(Handedness::Right) : known.handedness, 1};
  } else if (options.size != "auto" || options.fov_deg > 0) {
    notes.push_back(
        warning("input", "unused_settings",
                "no effect, since the input holds no image landmarks: --input-size, --input-fov"));
  }

  const BodyView view(body, match);
  check_body(view, layout,
             fixed                          ? LayoutSource::Format
             : declared || named != nullptr ? LayoutSource::User
                                            : LayoutSource::Guess,
             notes);
  recording.space = guess_space(view, known, layout, notes);
  check_depth(view, notes);
  notes.insert(notes.end(), of_clock.begin(), of_clock.end());

  for (Body& each : dump.bodies) mark_missing(each, match);
  const QuaternionOrder order = check_orientations(body, match, recording.space, dump.quaternion_order_known);
  if (order == QuaternionOrder::Unusable && !body.quaternions.empty()) {
    notes.push_back(
        {"read", "unused_orientations", "orientations left out, since they do not follow the bones"});
  }
  recording.bodies = std::move(dump.bodies);
  convert_bodies(match, order, recording);
  recording.traits.depth_camera = layout.depth_camera;
  find_traits(recording);
  recording.tracker = tracker_of(layout, recording.traits);
  orient_hands(recording, lens, notes);
  return recording;
}

}  // namespace posebake
