#include "posebake/analyse/floor.hpp"

#include <fmt/format.h>

#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

/// The share of frames whose lowest part is below the floor: by noise on a flat floor, and next to none with
/// stairs.
constexpr float kFloorShare = 0.25F;
constexpr float kLowestStepShare = 0.02F;
/// In m/s. A lowest part that rises or sinks this fast is as likely in a jump as at rest.
constexpr float kRestingSpeed = 0.2F;
/// Metres, plus the noise. A lowest part that is further above the level around it is in the air.
constexpr float kRestingHeight = 0.015F;
/// Hertz: how fast the level may change in each round of its fit.
constexpr std::array kLevelBandwidths{0.1F, 0.25F, 0.25F};
constexpr float kRayLevelBandwidth = 1;
/// Seconds over which a standing part is watched for whether it moves with the level.
constexpr float kWatched = 0.2F;
/// A level that changes by less than this many metres, plus this many times the tracker's slow error, holds
/// no step.
constexpr float kLowestStep = 0.1F;
constexpr float kStepPerLengthError = 6;
/// The logarithm of the odds that stairs need. A source that measures the room gets the benefit of the doubt.
constexpr float kStepEvidence = 6;
constexpr float kStepEvidenceInRoom = 0;

/// The weight of a frame whose feet were not seen, and so were only guessed.
constexpr float kUnseenWeight = 1e-4F;

bool is_in_view(const PointTracks& points, int frame) {
  return points.is_seen(frame, Point::LeftAnkle) || points.is_seen(frame, Point::RightAnkle);
}

/// Seconds. No jump lasts longer.
constexpr float kLongestJump = 1;

/// `values` without the peaks that are narrower than twice `reach` frames: a running minimum, and then a
/// running maximum.
std::vector<float> without_peaks(std::vector<float> values, int reach) {
  for (const float sign : {1.0F, -1.0F}) {
    const std::vector<float> before = values;
    for (int t = 0; t < size_of(values); ++t) {
      for (int other = std::max(0, t - reach); other <= std::min(size_of(values) - 1, t + reach); ++other)
        values[t] = sign * std::min(sign * values[t], sign * before[other]);
    }
  }
  return values;
}

/// A slow curve through the lowest part, without the frames in which that is in the air.
std::vector<float> resting_level(const Performer& performer, const std::vector<float>& lowest,
                                 float unseen_weight) {
  const int frames = performer.frames();
  const Calibration& body = performer.calibration;
  const float spread = kRestingHeight * body.scale + body.noise[Point::LeftAnkle].y();
  CurveFit<float> fit(frames, body.cuts);
  std::vector<float> level = lowest;
  // A camera that zooms or tilts moves the level by metres, so on rays only a short rise is taken for a jump.
  const std::vector<float> ground = body.traits.on_rays
                                        ? without_peaks(lowest, performer.points.frames_in(kLongestJump / 2))
                                        : std::vector<float>();
  for (const float hertz : kLevelBandwidths) {
    fit.add_smoothness(std::sqrt(stiffness_for(ground.empty() ? hertz : kRayLevelBandwidth, performer.fps())),
                       0);
    for (int t = 0; t < frames; ++t) {
      const float speed =
          (lowest[std::min(t + 1, frames - 1)] - lowest[std::max(t - 1, 0)]) * performer.fps() / 2;
      fit.add_goal(t, lowest[t],
                   (is_in_view(performer.points, t) ? 1 : unseen_weight) *
                       robust_weight(speed, kRestingSpeed * body.scale) *
                       square(robust_weight(
                           std::max(0.0F, lowest[t] - (ground.empty() ? level[t] : ground[t])), spread)));
    }
    level = fit.solve();
  }
  return level;
}

/// The logarithm of the odds that feet stay where they are while the level changes, against moving with it.
float step_evidence(const Performer& performer, const std::vector<float>& level) {
  const PointTracks& points = performer.points;
  const int lag = points.frames_in(kWatched);
  const float sigma = kVisibleNoise + resting_noise(performer.calibration, Point::LeftAnkle).y();
  float evidence = 0;
  for (const Span shot : performer.shots()) {
    for (int t = shot.begin; t + lag < shot.end; t += std::max(1, lag / 2)) {
      const Point ankle =
          points.across(t + lag / 2, Point::LeftAnkle).y() < 0 ? Point::LeftAnkle : Point::RightAnkle;
      const float rise = points.at(t + lag, ankle).y() - points.at(t, ankle).y();
      const float stays = robust_weight(rise, sigma);
      const float follows = robust_weight(rise - (level[t + lag] - level[t]), sigma);
      evidence += 2 * (stays - follows) / (stays + follows);  // The logarithm of their ratio, bounded.
    }
  }
  return evidence;
}

}  // namespace

Floor find_floor(std::span<const Performer> people, const FloorOptions& options, bool seek_steps,
                 Notes& notes) {
  Floor floor{Vec3::Zero()};
  const Calibration& first = people.front().calibration;
  std::vector<float> heights;
  std::vector<float> guessed;
  float evidence = 0;
  float range = 0;
  for (const Performer& performer : people) {
    const std::vector<float> lowest = clearance(performer);
    for (int frame = 0; frame < performer.frames(); ++frame)
      (!seek_steps || is_in_view(performer.points, frame) ? heights : guessed).push_back(lowest[frame]);
    std::vector<float>& level = floor.drift.emplace_back();
    if (!first.traits.knows_height || !(options.follow || seek_steps)) continue;
    level = resting_level(performer, lowest,
                          has_been_seen(performer.points, Point::LeftAnkle) ? kUnseenWeight : 1);
    evidence += step_evidence(performer, level);
    range = std::max(range, std::ranges::max(level) - std::ranges::min(level));
    if (!options.follow || (!performer.calibration.is_noisy && performer.calibration.cuts.empty()))
      level.clear();
  }
  const float needed =
      first.traits.travel == Travel::Full && !first.traits.on_rays ? kStepEvidenceInRoom : kStepEvidence;
  const bool changes =
      seek_steps && range > kLowestStep * first.scale + kStepPerLengthError * first.length_error;
  floor.has_steps = changes && (!options.follow || evidence > needed);
  if (floor.has_steps) std::ranges::fill(floor.drift, std::vector<float>());

  if (options.centre && !first.traits.levelled)
    floor.origin = people.front().points.middle(0, Point::LeftHip);
  const float height = floor.origin.y() = percentile(std::move(heights.empty() ? guessed : heights),
                                                     floor.has_steps ? kLowestStepShare : kFloorShare);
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
