#include "posebake/pipeline/assess.hpp"

#include "posebake/core/progress.hpp"

namespace posebake {
namespace {

/// The rotations of the points as they were given.
Scene without_clean_up(const Everyone& everyone, const std::vector<int>& chosen, Settings s) {
  const ProgressWatcher unwatched([](std::string_view, double) {});
  s.cuts.blend_s = 0;
  for (bool* enabled :
       {&s.classic.enabled, &s.sides.enabled, &s.outliers.enabled, &s.smooth.enabled, &s.lengths.enabled,
        &s.prior.enabled, &s.level.enabled, &s.floor.enabled, &s.travel.enabled, &s.solve.limits.enabled,
        &s.solve.orientations.steady, &s.feet.enabled})
    *enabled = false;
  return animate(everyone, chosen, s);
}

}  // namespace

Scene animate_and_assess(const Everyone& everyone, const std::vector<int>& chosen, const Settings& settings,
                         Travel travel, Detail detail, std::vector<Take>& takes) {
  std::vector<Quality> latest;
  for (Animated& untouched : without_clean_up(everyone, chosen, settings).people) {
    Notes ignored;
    Take& take = takes[latest.size()];
    Performer given = first_guess((*everyone)[chosen[latest.size()]], settings.gaps, ignored);
    given.points.transform(
        [&](int frame, const Vec3& point) -> Vec3 { return point + given.path.origin[frame]; });
    const PointTracks& input = take.input.emplace(std::move(given.points));
    take.standing = standing_feet(input, travel);
    take.before = measure_quality(std::exchange(untouched.motion, {}), take.standing, &input);
    latest.push_back(detail == Detail::Stages ? measure_joints(input, {}, take.standing, &input) : Quality());
  }

  Scene scene = animate(everyone, chosen, settings, [&](const Glimpse& now) {
    const std::size_t at = std::ranges::find(chosen, now.person) - chosen.begin();
    if (detail != Detail::Stages || at == chosen.size()) return;
    Take& take = takes[at];
    const Quality after = now.motion != nullptr
                              ? measure_quality(*now.motion, take.standing, &*take.input, now.tilt)
                              : measure_joints(now.performer.points, now.performer.path.origin, take.standing,
                                               &*take.input, now.tilt);
    take.stages.push_back({std::string(now.stage), std::exchange(latest[at], after), after});
  });

  for (std::size_t at = 0; at < takes.size(); ++at) {
    const Motion& motion = scene.people[at].motion;
    PointTracks& input = *takes[at].input;
    std::vector<Vec3> hips(input.frames());
    for (int frame = 0; frame < input.frames(); ++frame) hips[frame] = input.middle(frame, Point::LeftHip);
    input.transform([&](int frame, const Vec3& point) -> Vec3 {
      return motion.hips[frame] + scene.tilt * (point - hips[frame]);
    });
    takes[at].after = measure_quality(motion, takes[at].standing, &input);
    if (detail == Detail::Stages && settings.feet.enabled)
      takes[at].stages.push_back({"feet", latest[at], takes[at].after});
  }
  return scene;
}

}  // namespace posebake
