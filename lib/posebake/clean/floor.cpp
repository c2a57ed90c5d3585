#include "posebake/clean/floor.hpp"

#include <fmt/core.h>

#include "posebake/clean/smooth.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/smoother.hpp"

namespace posebake {
namespace {

/// How high a point is when its part of the body rests on the floor, at a body scale of 1.
std::optional<float> resting_height(Point point) {
  switch (on(Side::Left, point)) {
    case Point::LeftAnkle:
      return kAnkleHeight;
    case Point::LeftKnee:
    case Point::LeftShoulder:
      return 0.05F;
    case Point::LeftHip:
      return 0.07F;
    case Point::LeftElbow:
    case Point::LeftWrist:
      return 0.03F;
    case Point::Head:
    case Point::Crown:
      return 0.02F;
    default:
      return std::nullopt;
  }
}

/// The column and the resting height of each point that can bear weight.
std::vector<std::pair<int, float>> supports_of(const Capture& capture) {
  const float scale = body_scale(capture);
  std::vector<std::pair<int, float>> supports;
  for (const Point point : capture.points()) {
    if (const auto height = resting_height(point))
      supports.emplace_back(capture.column(point), *height * scale);
  }
  return supports;
}

/// Takes out a slow curve through the lowest point, leaving out the frames in which that is on its
/// way up or down, or well above the curve: those are a jump. Returns the curve's range.
float follow_floor(Capture& capture) {
  const int frames = capture.frames();
  const float scale = body_scale(capture);
  const float spread = 0.015F * scale + capture.noise[Point::LeftAnkle].y();
  Smoother<float> smoother(frames);
  const std::vector<float>& lowest = smoother.value = clearance(capture);
  std::vector<float> resting(frames, 1);
  for (int t = 1; t + 1 < frames; ++t) {
    const float speed = (lowest[t + 1] - lowest[t - 1]) * static_cast<float>(capture.fps) / 2;
    resting[t] = 1 / (1 + square(speed / (0.2F * scale)));
  }
  smoother.trust = resting;
  std::vector<float> floor;
  for (const float hertz : {0.1F, 0.25F, 0.25F}) {
    std::ranges::fill(smoother.drag, std::sqrt(stiffness_for(hertz, capture.fps)));
    smoother.release(capture.cuts);
    floor = smoother.solve();
    for (int t = 0; t < frames; ++t) {
      const float above = (lowest[t] - floor[t]) / spread;
      smoother.trust[t] = resting[t] / (above > 0 ? square(1 + square(above)) : 1);
    }
  }
  for (int frame = 0; frame < frames; ++frame) capture.shift(frame, {0, -floor[frame], 0});
  const auto [least, most] = std::ranges::minmax(floor);
  return most - least;
}

}  // namespace

void lift_out_of_floor(Capture& capture) {
  const auto supports = supports_of(capture);
  for (int frame = 0; frame < capture.frames(); ++frame) {
    for (const auto& [column, height] : supports) {
      float& y = capture.position(frame, column).y();
      y = std::max(y, height);
    }
  }
}

std::vector<float> clearance(const Capture& capture) {
  const auto supports = supports_of(capture);
  std::vector<float> lowest(capture.frames(), std::numeric_limits<float>::max());
  for (int frame = 0; frame < capture.frames(); ++frame) {
    for (const auto& [column, height] : supports) {
      lowest[frame] = std::min(lowest[frame], capture.position(frame, column).y() - height);
    }
  }
  return lowest;
}

void find_floor(std::span<Capture> people, const FloorOptions& options, Notes& notes) {
  if (!options.enabled) return;
  std::vector<float> heights;
  for (const Capture& capture : people) {
    const std::vector<float> own = clearance(capture);
    heights.insert(heights.end(), own.begin(), own.end());
  }
  const float floor = percentile(std::move(heights), 0.25F);
  Vec3 origin = Vec3::Zero();
  if (options.centre && !people.front().traits.levelled) origin = people.front().middle(0, Point::LeftHip);
  origin.y() = floor;
  float drift = 0;
  for (Capture& capture : people) {
    for (Vec3& point : capture.position.cells()) point -= origin;
    capture.grounded = true;
    if (options.follow && capture.traits.knows_height && (!is_clean(capture) || !capture.cuts.empty()))
      drift = std::max(drift, follow_floor(capture));
  }
  notes.push_back({.stage = "floor",
                   .kind = "floor_height",
                   .text = fmt::format("floor found at {} mm", nearest_int(1000 * floor)),
                   .figures = {{"height_mm", 1000 * floor}, {"drift_mm", 1000 * drift}}});
}

}  // namespace posebake
