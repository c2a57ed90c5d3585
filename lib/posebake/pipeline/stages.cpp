#include "posebake/pipeline/stages.hpp"

#include "posebake/analyse/body.hpp"
#include "posebake/analyse/contacts.hpp"
#include "posebake/analyse/flights.hpp"
#include "posebake/analyse/repeats.hpp"
#include "posebake/analyse/stride.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/terms/prior.hpp"
#include "posebake/fit/transitions.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/joints.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/pipeline/prior_file.hpp"
#include "posebake/solve/classic.hpp"
#include "posebake/solve/proportions.hpp"
#include "posebake/solve/solve.hpp"

namespace posebake {
namespace {

void stand_on(const Floor& floor, const std::vector<float>& drift, Performer& performer) {
  for (int frame = 0; frame < performer.frames(); ++frame)
    performer.path.origin[frame] -= floor.origin + Vec3(0, drift.empty() ? 0 : drift[frame], 0);
  // The floor now tells the height of any body that has one.
  if (!drift.empty()) performer.path.known.y() = 1;
  performer.calibration.has_floor = true;
  performer.calibration.has_steps = floor.has_steps;
}

/// Raises each part but the feet, which planting sees to, that is lower than it can be.
void keep_above_floor(Performer& performer) {
  for (const Support& support : supports_of(performer)) {
    for (int frame = 0; !support.is_foot() && frame < performer.frames(); ++frame) {
      float& y = performer.points.at(frame, support.point).y();
      y = std::max(y, support.height - performer.path.origin[frame].y());
    }
  }
}

void note_contacts(const Performer& performer, const Contacts& contacts, Notes& notes) {
  std::vector<Span> frames(contacts.size());
  std::ranges::transform(contacts, frames.begin(), &Contact::frames);
  notes.push_back({"feet", "contacts", counted(size_of(frames), "contact") + " planted", size_of(frames),
                   merged(frames)});

  const std::vector<float> lowest = clearance(performer);
  const std::vector<Span> aloft = spans_where(performer.frames(), [&](int frame) {
    return std::abs(lowest[frame]) > kOnFloor.from * performer.calibration.scale;
  });
  if (!performer.calibration.has_steps && 2 * total_length(aloft) >= performer.frames()) {
    notes.push_back(warning("feet", "off_the_floor",
                            "the body is off the floor in half of the frames, so the motion may be unusable; "
                            "check --input-up and --input-unit",
                            total_length(aloft)));
    notes.back().frames = aloft;
  }
}

Motion classic_motion(const Performer& performer, const Settings& settings) {
  const std::optional<Rig> avatar = load_avatar(settings.avatar, settings.bone_map);
  const Rig rig = avatar ? *avatar : rig_of(measure_proportions(performer).skeleton);
  return solve_classic(performer, rig, settings.classic);
}

}  // namespace

Scene animate(Everyone everyone, const std::vector<int>& chosen, const Settings& settings,
              const std::function<void(const Glimpse&)>& watch) {
  if (!settings.prior.file.empty()) load_prior(settings.prior.file);  // A bad one is an error, needed or not.
  Scene scene;
  std::vector<Performer> people;
  std::vector<Notes> notes(everyone->size());
  const auto show = [&](std::string_view stage, bool enabled, int person, const Motion* motion = nullptr) {
    if (watch && enabled) watch({stage, person, people[person], scene.tilt, motion});
  };

  // Each person's body: what the tracker got wrong, and how noisy the rest is.
  for (int index = 0; index < size_of(notes); ++index) {
    const Observations& seen = (*everyone)[index];
    Notes& said = notes[index];
    report_progress("gaps");
    Performer& performer = people.emplace_back(first_guess(seen, settings.gaps, said));
    performer.calibration = measure_body(performer.points, seen);
    // Where there are fingers or a skeleton, the orientations are not an addition to the points.
    if (!settings.solve.orientations.enabled && !seen.orientations.has_fingers() && !seen.skeleton)
      performer.orientations = {};
    if (settings.smooth.enabled && !seen.skeleton)
      resample(performer, find_exposures(performer.points, said));
    report_progress("sides");
    performer.calibration.cuts = find_cuts(performer, settings.cuts, said);
    relabel(performer, find_exchanges(performer, settings.sides, said), settings.gaps);
    show("sides", settings.sides.enabled, index);
    report_progress("outliers");
    discard(performer, find_outliers(performer, settings.outliers, said), settings.gaps);
    show("outliers", settings.outliers.enabled, index);
    measure_error(performer);
  }
  everyone.reset();

  // Their points. The prior has to know which way is up, and smoothing works along the camera's axes, so
  // they are levelled after.
  report_progress("smooth");
  const std::optional<Quat> tilt = find_tilt(people, settings.level, scene.notes);
  const Vec3 up = tilt.value_or(Quat::Identity()).conjugate() * Vec3::UnitY();
  for (int index = 0; index < size_of(people); ++index) {
    Performer& performer = people[index];
    hang_unseen_limbs(performer.points, up, settings.gaps);
    const auto load = [&] { return load_prior(settings.prior.file); };
    const std::optional<PriorTerm> prior =
        settings.prior.enabled && settings.smooth.enabled
            ? prior_term(performer, load, up, settings.prior.strength, settings.gaps.enabled)
            : std::nullopt;
    fit_points(performer, settings.smooth, settings.lengths, prior ? &*prior : nullptr, notes[index]);
    if (settings.smooth.enabled) smooth_path(performer);
    show("smooth", settings.smooth.enabled || settings.lengths.enabled, index);
  }

  // The room that they share.
  report_progress("floor");
  const Vec3 pivot = people.front().in_room(0, Point::LeftAnkle);
  scene.tilt = tilt.value_or(Quat::Identity());
  for (int index = 0; index < size_of(people); ++index) {
    if (tilt) turn(people[index], *tilt, pivot);
    show("level", settings.level.enabled, index);
  }
  if (settings.floor.enabled) {
    const Floor floor =
        find_floor(people, settings.floor, settings.floor.follow || settings.feet.enabled, scene.notes);
    for (int index = 0; index < size_of(people); ++index) {
      stand_on(floor, floor.drift[index], people[index]);
      show("floor", true, index);
    }
  }

  // Each chosen person's path and contacts, and then the rotations.
  for (const int index : chosen) {
    Performer& performer = people[index];
    auto& [motion, said] = scene.people.emplace_back(Animated{.notes = std::move(notes[index])});
    report_progress("travel");
    if (settings.travel.enabled && performer.path.known.y() == 0)
      fit_height(performer, find_flights(performer), said);
    if (settings.travel.enabled && performer.path.known.z() < 1)
      fit_travel(performer, shared_between_feet(find_support(performer), performer), settings.travel, said);
    show("travel", settings.travel.enabled, index);
    report_progress("feet");
    const int blend = settings.cuts.blend_reach(performer.fps());
    const bool plants =
        settings.feet.enabled && performer.calibration.has_floor && !settings.solve.orientations.only;
    Footing footing = plants ? find_footing(performer, settings.feet, blend) : Footing();
    if (plants) {
      note_contacts(performer, footing.contacts, said);
      keep_above_floor(performer);
    }
    report_progress("solve");
    motion = settings.classic.enabled ? classic_motion(performer, settings)
                                      : solve(performer, footing, settings.solve, said);
    performer.points = {};  // A long take needs the memory.
    blend_across(motion, performer.calibration.cuts, blend);
    const LimitOptions& limits = settings.solve.limits;
    if (limits.enabled) blend_across(motion, sudden_turns(motion, limits.turn_deg_per_s, said), blend);
    show("limits", limits.enabled, index, &motion);
    report_progress("plant");
    if (plants && !settings.classic.enabled) plant(motion, std::move(footing));
  }
  return scene;
}

Contacts contacts_of(const Motion& motion, const FeetOptions& feet) {
  Performer performer{{.points = joints_of(motion),
                       .path = {std::vector<Vec3>(motion.frames(), Vec3::Zero())},
                       .skeleton = std::make_shared<const Skeleton>(motion.skeleton)}};
  performer.calibration = measure_body(performer.points, performer);
  Notes ignored;
  performer.calibration.has_steps = find_floor({&performer, 1}, {}, true, ignored).has_steps;
  performer.calibration.has_floor = true;
  return find_footing(performer, feet).contacts;
}

}  // namespace posebake
