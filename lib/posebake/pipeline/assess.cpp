#include "posebake/pipeline/assess.hpp"

#include "posebake/core/progress.hpp"

namespace posebake {
namespace {

/// The stages that reports list, in order, each with its switch.
std::vector<std::pair<const char*, bool*>> switches_of(Settings& s) {
  return {{"sides", &s.sides.enabled},         {"outliers", &s.outliers.enabled},
          {"smooth", &s.smooth.enabled},       {"lengths", &s.lengths.enabled},
          {"prior", &s.prior.enabled},         {"level", &s.level.enabled},
          {"floor", &s.floor.enabled},         {"travel", &s.travel.enabled},
          {"limits", &s.solve.limits.enabled}, {"feet", &s.feet.enabled}};
}

}  // namespace

PointTracks overlay(PointTracks points, const Quat& tilt, const Motion& motion) {
  for (int frame = 0; frame < points.frames(); ++frame) {
    const Vec3 hips = points.middle(frame, Point::LeftHip);
    for (Vec3& point : points.position.row(frame)) point = motion.hips[frame] + tilt * (point - hips);
  }
  return points;
}

void assess(const Everyone& everyone, const std::vector<int>& chosen, const Settings& settings,
            const Scene& result, Detail detail, std::vector<Take>& takes) {
  const ProgressWatcher unwatched([](std::string_view, double) {});
  std::vector<PointTracks> inputs;
  std::vector<Contacts> standing;
  for (const int index : chosen) {
    Notes ignored;
    inputs.push_back(first_guess((*everyone)[index], settings.gaps, ignored).points);
    standing.push_back(standing_feet(inputs.back(), (*everyone)[index].traits.travel));
    takes[standing.size() - 1].standing = standing.back();
  }
  const auto measure = [&](const Scene& scene, std::size_t person) {
    const Motion& motion = scene.people[person].motion;
    const PointTracks& input = *(takes[person].input = overlay(inputs[person], scene.tilt, motion));
    return measure_quality(motion, standing[person], &input);
  };

  Settings partial = settings;
  partial.classic.enabled = false;
  partial.cuts.blend_s = 0;
  auto stages = switches_of(partial);
  std::erase_if(stages, [](const auto& stage) { return !std::exchange(*stage.second, false); });
  const Scene untouched = animate(everyone, chosen, partial);
  for (std::size_t person = 0; person < takes.size(); ++person)
    takes[person].before = measure(untouched, person);

  for (std::size_t stage = 0; detail == Detail::Stages && stage < stages.size(); ++stage) {
    *stages[stage].second = true;
    const bool is_last = stage + 1 == stages.size();
    const Scene scene = is_last ? Scene() : animate(everyone, chosen, partial);
    for (std::size_t person = 0; person < takes.size(); ++person) {
      Take& take = takes[person];
      take.stages.push_back({stages[stage].first, stage == 0 ? take.before : take.stages.back().after,
                             measure(is_last ? result : scene, person)});
    }
  }
  for (std::size_t person = 0; person < takes.size(); ++person) takes[person].after = measure(result, person);
}

}  // namespace posebake
