#include "posebake/pipeline/performer.hpp"

#include "posebake/clean/noise.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/retarget/plant.hpp"
#include "posebake/solve/classic.hpp"
#include "posebake/solve/proportions.hpp"
#include "posebake/solve/solve.hpp"

namespace posebake {

Performer::Performer(Capture& capture, const Settings& settings, Detail detail)
    : capture_(capture), settings_(settings), detail_(detail) {
  take_.person = capture.person;
  if (!settings.solve.orientations.enabled) capture.orientation = {};
  report_progress("gaps");
  fill_gaps(capture, settings.gaps, take_.notes);
  if (detail == Detail::Motion) return;
  take_.input = capture;
  const Motion untouched = solve_plainly(capture);
  take_.before = measure_quality(untouched, &capture);
  ankles_.push_back(ankle_tracks(untouched));
}

Motion Performer::solve_plainly(const Capture& capture) const {
  SolveOptions options = settings_.solve;
  options.limits.enabled = false;
  Notes none;
  return solve(capture, options, none);
}

void Performer::record(const char* stage, const Motion& motion) {
  const Quality& before = take_.stages.empty() ? take_.before : take_.stages.back().after;
  take_.stages.push_back({stage, before, measure_quality(motion, &*take_.input)});
  ankles_.push_back(ankle_tracks(motion));
}

void Performer::measure(const char* stage, bool enabled) {
  if (enabled && detail_ == Detail::Stages) record(stage, solve_plainly(capture_));
}

void Performer::follow_level(const Quat& turn) {
  if (!take_.input) return;
  for (Vec3& point : take_.input->position.cells()) point = turn * point;
}

void Performer::repair() {
  find_cuts(capture_, settings_.cuts, take_.notes);
  run("sides", repair_sides, settings_.sides);
  run("outliers", remove_outliers, settings_.outliers);
  measure_noise(capture_);
  run("smooth", smooth, settings_.smooth);
  run("lengths", fit_lengths, settings_.lengths);
}

void Performer::plant() {
  if (capture_.contacts.empty()) return;
  report_progress("plant");
  AnkleTracks ankles;
  for (const Side side : kSides) {
    ankles[side].reserve(capture_.frames());
    for (int frame = 0; frame < capture_.frames(); ++frame)
      ankles[side].push_back(capture_.at(frame, on(side, Point::LeftAnkle)));
  }
  plant_feet(take_.motion, std::move(ankles));
  if (detail_ == Detail::Stages) record("feet", take_.motion);
}

Take Performer::finish() {
  run("travel", recover_travel, settings_.travel);
  if (detail_ == Detail::Stages && settings_.solve.limits.enabled) {
    Notes none;
    record("limits", solve(capture_, settings_.solve, none));
  }
  report_progress("feet");
  if (!settings_.solve.orientations.only) pin_feet(capture_, settings_.feet, take_.notes);
  report_progress("solve");
  Motion& motion = take_.motion;
  if (settings_.classic.enabled) {
    const std::optional<Rig> avatar = load_avatar(settings_.avatar, settings_.bone_map);
    motion = solve_classic(capture_, avatar ? *avatar : rig_of(measure_proportions(capture_).skeleton),
                           settings_.classic);
  } else {
    motion = solve(capture_, settings_.solve, take_.notes);
    plant();
  }
  if (detail_ == Detail::Motion) return std::move(take_);

  take_.after = measure_quality(motion, &*take_.input);
  const auto slide = [&](std::size_t step) {
    return slide_cm_per_s(ankles_[step], motion.contacts, motion.fps);
  };
  take_.before.slide_cm_per_s = slide(0);
  for (std::size_t step = 0; step < take_.stages.size(); ++step) {
    take_.stages[step].before.slide_cm_per_s = slide(step);
    take_.stages[step].after.slide_cm_per_s = slide(step + 1);
  }
  for (int frame = 0; frame < motion.frames(); ++frame) {
    take_.input->shift(frame, motion.hips[frame] - take_.input->middle(frame, Point::LeftHip));
  }
  return std::move(take_);
}

}  // namespace posebake
