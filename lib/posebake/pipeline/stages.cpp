#include "posebake/pipeline/stages.hpp"

#include "posebake/analyse/body.hpp"
#include "posebake/analyse/contacts.hpp"
#include "posebake/analyse/flights.hpp"
#include "posebake/analyse/footholds.hpp"
#include "posebake/analyse/repeats.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/camera_path.hpp"
#include "posebake/fit/motion.hpp"
#include "posebake/fit/terms/prior.hpp"
#include "posebake/fit/transitions.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/supports.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/pipeline/prior_file.hpp"
#include "posebake/solve/classic.hpp"
#include "posebake/solve/proportions.hpp"
#include "posebake/solve/solve.hpp"

namespace posebake {
namespace {

/// Metres. A take whose lowest part is further than this from the floor in half of its frames is of little
/// use.
constexpr float kOffTheFloor = 0.15F;
/// A straight leg may hover by this many times the noise of its ankle, and by at most this many metres.
constexpr float kHoverPerNoise = 4;
constexpr float kMostHover = 0.03F;

/// A bridged bone is believed afterwards, unlike a bridged point, so its jump has to be this many times the
/// noise.
constexpr float kMotionJumpPerNoise = 10;

/// Metres. Estimated rotations keep their bones' lengths, which hides their slow error, so this much is
/// assumed.
constexpr float kEstimateWander = 0.006F;

void stand_on(const Floor& floor, std::vector<Performer>& people) {
  for (std::size_t index = 0; index < people.size(); ++index) {
    const std::vector<float>& drift = floor.drift[index];
    parallel_frames(people[index].frames(), [&](int frame) {
      people[index].points.shift(frame, -floor.origin - Vec3(0, drift.empty() ? 0 : drift[frame], 0));
    });
    people[index].calibration.has_floor = true;
    people[index].calibration.has_steps = floor.has_steps;
  }
}

/// Raises each part but the feet, which planting sees to, that is lower than it can be.
void keep_above_floor(Performer& performer) {
  const std::vector<Support> supports = supports_of(performer);
  parallel_frames(performer.frames(), [&](int frame) {
    for (const Support& support : supports) {
      float& y = performer.points.at(frame, support.point).y();
      if (!support.is_foot()) y = std::max(y, support.height);
    }
  });
}

void note_contacts(const Performer& performer, Notes& notes) {
  std::vector<Span> frames;
  frames.reserve(performer.contacts.size());
  for (const Contact& contact : performer.contacts) frames.push_back(contact.frames);
  notes.push_back({"feet", "contacts", counted(size_of(frames), "contact") + " planted", size_of(frames),
                   merged(frames)});

  const std::vector<float> lowest = clearance(performer);
  const std::vector<Span> aloft = spans_where(performer.frames(), [&](int frame) {
    return std::abs(lowest[frame]) > kOffTheFloor * performer.calibration.scale;
  });
  if (!performer.calibration.has_steps && 2 * total_length(aloft) >= performer.frames()) {
    notes.push_back(warning("feet", "off_the_floor",
                            "the body is off the floor in half of the frames, so the motion may be unusable; "
                            "check --input-up and --input-unit",
                            total_length(aloft)));
    notes.back().frames = aloft;
  }
}

float hover_of(const Calibration& body) {
  return body.is_noisy
             ? std::min(kMostHover * body.scale, kHoverPerNoise * resting_noise(body, Point::LeftAnkle).y())
             : 0;
}

Motion classic_motion(const Performer& performer, const Settings& settings) {
  const std::optional<Rig> avatar = load_avatar(settings.avatar, settings.bone_map);
  return solve_classic(performer.points, avatar ? *avatar : rig_of(measure_proportions(performer).skeleton),
                       settings.classic);
}

Performer performer_of(const Motion& motion) {
  Performer performer{.points = joints_of(motion)};
  performer.calibration = measure_body(performer.points, {.levelled = true});
  performer.calibration.ankle_height = motion.skeleton.rest_position(Bone::LeftFoot).y();
  return performer;
}

}  // namespace

Scene animate(Everyone everyone, const std::vector<int>& chosen, const Settings& settings) {
  if (!settings.prior.file.empty()) load_prior(settings.prior.file);  // A bad one is an error, needed or not.
  Scene scene;
  std::vector<Performer> people;
  std::vector<Notes> notes(everyone->size());

  // Each person's body: what the tracker got wrong, and how noisy the rest is.
  for (const Observations& seen : *everyone) {
    Notes& said = notes[people.size()];
    report_progress("gaps");
    Performer& performer = people.emplace_back(first_guess(seen, settings.gaps, said));
    performer.calibration = measure_body(performer.points, seen.traits);
    // Where fingers are tracked, the orientations were made from their points.
    if (!settings.solve.orientations.enabled && !seen.traits.has_fingers) performer.orientations = {};
    if (settings.smooth.enabled) resample(performer.points, find_exposures(performer.points, said));
    report_progress("sides");
    performer.calibration.cuts = find_cuts(performer, settings.cuts, said);
    take_out_camera_path(performer);
    relabel(performer, find_exchanges(performer, settings.sides, said), settings.gaps);
    report_progress("outliers");
    discard(performer.points, find_outliers(performer, settings.outliers, said), settings.gaps);
    performer.calibration = with_noise(performer);
  }
  everyone.reset();

  // Their points. The prior has to know which way is up, and the noise is in the camera's axes, so they are
  // levelled after.
  report_progress("smooth");
  const std::optional<Quat> tilt = find_tilt(people, settings.level, scene.notes);
  const Vec3 up = tilt.value_or(Quat::Identity()).conjugate() * Vec3::UnitY();
  for (std::size_t index = 0; index < people.size(); ++index) {
    Performer& performer = people[index];
    if (tilt) hang_unseen_limbs(performer.points, up);
    const std::optional<PriorTerm> prior =
        settings.prior.enabled && settings.smooth.enabled
            ? prior_term(
                  performer, [&] { return load_prior(settings.prior.file); }, up, settings.prior.strength,
                  settings.gaps.enabled)
            : std::nullopt;
    fit_points(performer, settings.smooth, settings.lengths, prior ? &*prior : nullptr, notes[index]);
    put_back_camera_path(performer, settings.smooth.enabled);
  }

  // The room that they share.
  report_progress("floor");
  if (tilt) {
    const Vec3 pivot = people.front().points.middle(0, Point::LeftAnkle);
    for (Performer& performer : people) turn(performer, scene.tilt = *tilt, pivot);
  }
  if (settings.floor.enabled)
    stand_on(find_floor(people, settings.floor, settings.floor.follow || settings.feet.enabled, scene.notes),
             people);

  // Each chosen person's path and contacts, and then the rotations.
  for (const int index : chosen) {
    Performer performer = std::move(people[index]);
    const Calibration& body = performer.calibration;
    auto& [motion, said] = scene.people.emplace_back(Animated{.notes = std::move(notes[index])});
    report_progress("travel");
    if (settings.travel.enabled && !body.traits.knows_height)
      fit_height(performer, find_flights(performer), said);
    if (settings.travel.enabled && (body.traits.travel != Travel::Full || body.traits.on_rays))
      fit_travel(performer, find_footholds(performer), settings.travel, said);
    report_progress("feet");
    const int blend = settings.cuts.blend_reach(performer.fps());
    const bool plants = settings.feet.enabled && body.has_floor && !settings.solve.orientations.only;
    if (plants) {
      performer.contacts = find_contacts(performer, settings.feet.tolerance, blend);
      note_contacts(performer, said);
      keep_above_floor(performer);
    }
    report_progress("solve");
    motion = settings.classic.enabled ? classic_motion(performer, settings)
                                      : solve(performer, settings.solve, settings.feet.fade_s, said);
    performer.points = {};  // A long take needs the memory.
    blend_across(motion, body.cuts, blend);
    if (settings.solve.limits.enabled)
      blend_across(motion, sudden_turns(motion, settings.solve.limits.turn_deg_per_s), blend);
    report_progress("plant");
    if (plants && !settings.classic.enabled) plant(motion, settings.feet.fade_s, hover_of(body));
  }
  return scene;
}

Scene clean_motion(Motion motion, const Settings& settings, bool is_estimate) {
  Scene scene;
  Notes said;
  std::vector<Performer> people{performer_of(motion)};
  Performer& performer = people.front();
  Calibration& body = performer.calibration;
  body.cuts = find_cuts(performer, settings.cuts, said);
  body = with_noise(performer);
  OutlierOptions outliers = settings.outliers;
  outliers.jump_mm =
      std::max(outliers.jump_mm, 1000 * kMotionJumpPerNoise * limb_noise(body).maxCoeff() / body.scale);
  bridge_outliers(motion, find_outliers(performer, outliers, said));
  smooth_motion(motion, body.cuts, settings.smooth, said);
  performer.points = joints_of(motion);

  if (const std::optional<Quat> tilt = find_tilt(people, settings.level, scene.notes)) {
    turn(performer, scene.tilt = *tilt, motion.hips[0]);
    for (int frame = 0; frame < motion.frames(); ++frame)
      motion.rotation(frame, Bone::Hips) = *tilt * motion.rotation(frame, Bone::Hips);
  }
  if (settings.floor.enabled) stand_on(find_floor(people, settings.floor, true, scene.notes), people);
  const Vec3 to_hip_joints =
      midpoint(motion.skeleton.offset[Bone::LeftUpperLeg], motion.skeleton.offset[Bone::RightUpperLeg]);
  for (int frame = 0; frame < motion.frames(); ++frame)
    motion.hips[frame] =
        performer.points.middle(frame, Point::LeftHip) - motion.rotation(frame, Bone::Hips) * to_hip_joints;

  const int blend = settings.cuts.blend_reach(motion.fps);
  blend_across(motion, body.cuts, blend);
  if (is_estimate) body.slow_error = std::max(body.slow_error, kEstimateWander * body.scale);
  motion.contacts = performer.contacts = find_contacts(performer, settings.feet.tolerance, blend);
  if (settings.feet.enabled && body.has_floor) {
    note_contacts(performer, said);
    plant(motion, settings.feet.fade_s, hover_of(body));
  }
  scene.people.push_back({std::move(motion), std::move(said)});
  return scene;
}

PointTracks joints_of(const Motion& motion) {
  std::vector<Point> points;
  for (const Limb& limb : kLimbs) points.insert(points.end(), {limb.root(), limb.joint(), limb.end()});
  PointTracks joints(points, {motion.frames(), size_of(points), Vec3::Zero()},
                     {motion.frames(), size_of(points), 1.0F}, motion.fps);
  joints.timeline = motion.timeline;
  for (int frame = 0; frame < motion.frames(); ++frame) {
    for (const Limb& limb : kLimbs) {
      const LimbPose pose = limb_pose(motion, frame, limb);
      joints.at(frame, limb.root()) = pose.root;
      joints.at(frame, limb.joint()) = pose.joint;
      joints.at(frame, limb.end()) = pose.end;
    }
  }
  return joints;
}

Contacts contacts_of(const Motion& motion, const FeetOptions& feet) {
  Performer performer = performer_of(motion);
  Notes ignored;
  performer.calibration.has_steps = find_floor({&performer, 1}, {}, true, ignored).has_steps;
  return find_contacts(performer, feet.tolerance, 0);
}

}  // namespace posebake
