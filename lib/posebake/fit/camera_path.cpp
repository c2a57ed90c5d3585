#include "posebake/fit/camera_path.hpp"

#include "posebake/core/statistics.hpp"

namespace posebake {
namespace {

/// Hertz: how fast the direction to the body, and its distance, are believed to change.
constexpr float kDirectionBandwidth = 4;
constexpr float kDistanceBandwidth = 0.5F;
/// Seconds for which sure feet are believed over the rays: across the picture, and in depth.
constexpr float kFeetAcross = 0.3F;
constexpr float kFeetInDepth = 3;
/// Seconds to either side over which the feet's slide is averaged to see whether the camera moves.
constexpr float kCameraReach = 1.5F;
/// It does where that slide exceeds this many m/s plus this share of how fast the feet move against the hips.
constexpr float kLeastCameraSpeed = 0.03F;
constexpr float kSlidePerFootSpeed = 0.35F;
constexpr Ramp kCameraMoves{1, 1.6F};

}  // namespace

void take_out_camera_path(Performer& performer) {
  SourceTraits& traits = performer.calibration.traits;
  if (!traits.on_rays) return;
  for (int frame = 0; frame < performer.frames(); ++frame)
    performer.points.shift(
        frame, -performer.camera_path.emplace_back(performer.points.middle(frame, Point::LeftHip)));
  traits.travel = Travel::None;
  traits.knows_height = false;
}

void put_back_camera_path(Performer& performer, bool smooths) {
  std::vector<Vec3> path = std::move(performer.camera_path);
  if (path.empty()) return;
  if (smooths) {
    const float direction = stiffness_for(kDirectionBandwidth, performer.fps());
    CurveFit<Lanes> fit(size_of(path), performer.calibration.cuts);
    for (int frame = 0; frame < size_of(path); ++frame) {
      fit.add_goal(frame, to_lanes(unit_or(path[frame], Vec3::Zero()), path[frame].norm()), Lanes::Ones());
      fit.add_stiffness(
          frame, {direction, direction, direction, stiffness_for(kDistanceBandwidth, performer.fps())});
    }
    std::ranges::transform(fit.solve(), path.begin(),
                           [](const Lanes& place) -> Vec3 { return place[3] * to_vec3(place); });
  }
  for (int frame = 0; frame < size_of(path); ++frame) performer.points.shift(frame, path[frame]);
  performer.calibration.traits.travel = Travel::Full;
  performer.calibration.traits.knows_height = true;
}

void anchor_to_rays(std::vector<Lanes>& steps, const std::vector<float>& weights, const Performer& performer,
                    Notes& notes) {
  const PointTracks& points = performer.points;
  const float fps = performer.fps();
  const int frames = points.frames();
  // Weighted sums of the slide along X and Z, with the feet's own speed in the lane between, and the weight
  // last.
  std::vector<Lanes> sums(frames, Lanes::Zero());
  for (int frame = 1; frame < frames; ++frame) {
    const float stride =
        (points.across(frame, Point::LeftAnkle) - points.across(frame - 1, Point::LeftAnkle)).norm() / 2;
    sums[frame] = weights[frame] * Lanes(steps[frame][0], stride, steps[frame][2], 1);
  }
  blur(sums, kCameraReach * fps);

  CurveFit<Lanes> fit(frames, performer.calibration.cuts);
  std::vector<float> moves(frames);
  std::vector<Lanes> camera(frames);
  for (int frame = 0; frame < frames; ++frame) {
    const Lanes mean = sums[frame] / (sums[frame][3] + 0.01F);
    // The distance wanders by itself, so a slide in depth counts half.
    const float slide = ground_length(Vec3(mean[0], 0, mean[2] / 2));
    moves[frame] = kCameraMoves(
        slide / (kLeastCameraSpeed * performer.calibration.scale / fps + kSlidePerFootSpeed * mean[1]));
    camera[frame] = moves[frame] * steps[frame];
    fit.add_goal(frame, Lanes::Zero(), (fps * Lanes(kFeetAcross, 1, kFeetInDepth, 1)).square().inverse());
    fit.add_step(frame, steps[frame] - camera[frame], Lanes::Constant(sums[frame][3] + 0.01F));
  }
  const std::vector<Lanes> corrections = fit.solve();
  for (int frame = 1; frame < frames; ++frame)
    steps[frame] = camera[frame] + corrections[frame] - corrections[frame - 1];

  const std::vector<Span> moving = spans_where(frames, [&](int frame) { return moves[frame] > 0.5F; });
  if (!moving.empty())
    notes.push_back({"travel", "moving_camera", "the camera moves, so the travel is taken from the feet",
                     total_length(moving), moving});
}

}  // namespace posebake
