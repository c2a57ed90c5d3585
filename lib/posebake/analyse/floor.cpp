#include "posebake/analyse/floor.hpp"

#include <fmt/format.h>

#include "posebake/analyse/support.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

/// The share of frames whose lowest part is below the floor: by noise on a flat floor, and next to none with
/// stairs.
constexpr float kFloorShare = 0.25F;
constexpr float kLowestStepShare = 0.02F;
/// Hertz: how fast the level may change under a body whose height is well known.
constexpr float kLevelBandwidth = 0.25F;
/// Seconds over which a standing part is watched for whether it moves with the level.
constexpr float kWatched = 0.2F;
/// Metres, with the tracker's slow error as the noise. A level that changes by less holds no step.
constexpr Allowance kLowestStep{0.1F, 6};
/// The logarithm of the odds that stairs need, under a body whose distance is not known.
constexpr float kStepEvidence = 6;

bool is_in_view(const PointTracks& points, int frame) {
  return points.is_seen(frame, Point::LeftAnkle) || points.is_seen(frame, Point::RightAnkle);
}

/// A slow curve through the lowest part, where that bears weight. A camera that zooms or tilts moves the
/// level by metres, so only a rise that is over within a second is taken for a jump.
std::vector<float> resting_level(const Performer& performer, const SupportWeights& support,
                                 const std::vector<float>& lowest) {
  const float spread = kBearingHeight.of(performer, performer.error.spread(Point::LeftAnkle)).y();
  const std::vector<float> ground = without_peaks(lowest, performer.points.frames_in(1) / 2);
  const bool has_feet = has_been_seen(performer.points, Point::LeftAnkle);
  CurveFit<float> fit(performer.frames(), performer.calibration.cuts);
  fit.add_smoothness(std::sqrt(stiffness_for(kLevelBandwidth / performer.path.known.y(), performer.fps())),
                     0);
  for (int t = 0; t < performer.frames(); ++t) {
    float weight = 0;
    for (const std::vector<float>& part : support) weight = std::max(weight, part[t]);
    weight *= square(robust_weight(lowest[t] - ground[t], spread));
    fit.add_goal(t, lowest[t], (is_in_view(performer.points, t) || !has_feet ? weight : 0) + 1e-4F);
  }
  return fit.solve();
}

/// The logarithm of the odds that feet stay where they are while the level changes, against moving with it.
float step_evidence(const Performer& performer, const SupportWeights& support,
                    const std::vector<float>& level) {
  const int lag = performer.points.frames_in(kWatched);
  const float sigma = kVisibleNoise + resting_noise(performer, Point::LeftAnkle).y();
  float evidence = 0;
  for (const Span shot : performer.shots()) {
    for (int t = shot.begin; t + lag < shot.end; t += std::max(1, lag / 2)) {
      const float change = level[t + lag] - level[t];
      if (std::abs(change) < performer.tracker.floor_drift * kWatched) continue;
      for (const Side side : kSides) {
        const Point ankle = on(side, Point::LeftAnkle);
        const float rise = (performer.in_room(t + lag, ankle) - performer.in_room(t, ankle)).y();
        const float stays = robust_weight(rise, sigma);
        const float follows = robust_weight(rise - change, sigma);
        // The logarithm of their ratio, bounded.
        evidence += support(t + lag / 2, side) * 2 * (stays - follows) / (stays + follows);
      }
    }
  }
  return evidence;
}

}  // namespace

Floor find_floor(std::span<const Performer> people, const FloorOptions& options, bool seek_steps,
                 Notes& notes) {
  Floor floor{Vec3::Zero()};
  const Performer& first = people.front();
  std::vector<float> heights;
  std::vector<float> guessed;
  float evidence = 0;
  float range = 0;
  for (const Performer& performer : people) {
    const std::vector<float> lowest = clearance(performer);
    for (int frame = 0; frame < performer.frames(); ++frame)
      (!seek_steps || is_in_view(performer.points, frame) ? heights : guessed).push_back(lowest[frame]);
    std::vector<float>& level = floor.drift.emplace_back();
    if (performer.path.known.y() == 0 || !(options.follow || seek_steps)) continue;
    const SupportWeights support = find_support(performer);
    level = resting_level(performer, support, lowest);
    evidence += step_evidence(performer, support, level);
    for (const Span shot : performer.shots()) {
      const auto [low, high] = std::minmax_element(level.begin() + shot.begin, level.begin() + shot.end);
      range = std::max(range, *high - *low);
    }
    if (!options.follow || (!performer.calibration.is_noisy && performer.calibration.cuts.empty()))
      level.clear();
  }
  const bool changes = seek_steps && range > kLowestStep.of(first, Vec3::Constant(first.error.slow)).y();
  floor.has_steps = changes && (!options.follow || evidence > kStepEvidence * (1 - first.path.known.z()));
  if (floor.has_steps) std::ranges::fill(floor.drift, std::vector<float>());

  if (options.centre && !first.path.is_levelled)
    floor.origin = first.points.middle(0, Point::LeftHip) + first.path.origin[0];
  const float height = percentile(std::move(heights.empty() ? guessed : heights),
                                  floor.has_steps ? kLowestStepShare : kFloorShare);
  floor.origin.y() = height;
  for (std::vector<float>& level : floor.drift) {
    for (float& value : level) value -= height;
  }
  const bool drifts = std::ranges::any_of(floor.drift, [](const auto& level) { return !level.empty(); });
  notes.push_back({.stage = "floor",
                   .kind = "floor_height",
                   .text = fmt::format("floor found at {} mm{}", nearest_int(1000 * height),
                                       floor.has_steps ? ", with steps above it" : ""),
                   .figures = {{"height_mm", 1000 * height}, {"drift_mm", drifts ? 1000 * range : 0}}});
  if (drifts && changes && evidence > 0) {
    notes.push_back(warning("floor", "unsure_floor",
                            fmt::format("the floor seems to drift by {} mm, and was made flat; if those are "
                                        "steps, use --set floor.follow=false",
                                        nearest_int(1000 * range))));
  }
  return floor;
}

}  // namespace posebake
