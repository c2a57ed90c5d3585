#include "posebake/clean/travel.hpp"

#include <fmt/core.h>

#include "posebake/clean/feet.hpp"
#include "posebake/clean/floor.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/smoother.hpp"

namespace posebake {
namespace {

/// The flight that leaves the floor at `start`, if one does. `hips` are their heights over the lowest
/// foot. In a jump they rise fast, stop at once as the feet leave, and sink as fast after the landing;
/// in a squat they slow down gradually.
std::optional<Span> flight_from(const std::vector<float>& hips, int start, Span shot, const Capture& capture,
                                float scale) {
  const auto fps = static_cast<float>(capture.fps);
  const auto speed = [&](int frame) { return (hips[frame] - hips[frame - 1]) * fps; };
  const float take_off = speed(start);
  const int brake = capture.frames_in(0.13F);
  if (take_off < 0.6F * std::sqrt(scale) || start + brake + 2 >= shot.end) return std::nullopt;
  if (speed(start + 1) > take_off || speed(start - 1) > take_off || speed(start + brake) > 0.3F * take_off)
    return std::nullopt;
  // Smoothing and the ankles' own push hide up to half of the true speed.
  const int latest =
      std::min(shot.end - 1, start + capture.frames_in(std::min(1.0F, 4.5F * take_off / kGravity)));
  int landing = std::min(latest, start + brake + 1);
  for (int frame = landing; frame <= latest; ++frame)
    landing = speed(frame) < speed(landing) ? frame : landing;
  if (speed(landing) > -0.6F * take_off || landing - start < capture.frames_in(0.25F)) return std::nullopt;
  return Span{start + 1, landing - 1};
}

std::vector<Span> recover_height(Capture& capture) {
  const float scale = body_scale(capture);
  const std::vector<float> lowest = clearance(capture);
  std::vector<float> hips(capture.frames());  // Their height, if the body stood on the floor.
  for (int frame = 0; frame < capture.frames(); ++frame)
    hips[frame] = capture.middle(frame, Point::LeftHip).y() - lowest[frame];

  std::vector<Span> flights;
  for (const Span shot : capture.shots()) {
    for (int start = shot.begin + 2; start < shot.end; ++start) {
      const std::optional<Span> flight = flight_from(hips, start, shot, capture, scale);
      if (!flight) continue;
      const auto length = static_cast<float>(flight->length());
      for (int frame = flight->begin + 1; frame < flight->end; ++frame) {
        const auto t = static_cast<float>(frame - flight->begin);
        const float arc = kGravity * t * (length - t) / (2 * square(static_cast<float>(capture.fps)));
        hips[frame] = std::max(hips[frame], mix(hips[flight->begin], hips[flight->end], t / length) + arc);
      }
      flights.push_back(*flight);
      start = flight->end;
    }
  }
  for (int frame = 0; frame < capture.frames(); ++frame) {
    capture.shift(frame, {0, hips[frame] - capture.middle(frame, Point::LeftHip).y(), 0});
  }
  return flights;
}

/// A foot's step into a frame, and how surely the foot stands during it.
struct Step {
  Vec3 move;
  float stands;
};

Grid<Step> steps_of(const Capture& capture) {
  const float scale = body_scale(capture);
  const auto fps = static_cast<float>(capture.fps);
  const float noise = ankle_doubt(capture, Side::Left).y();
  const std::vector<float> lowest = clearance(capture);
  Grid<Step> steps(capture.frames(), size_of(kSides), {Vec3::Zero(), 0});
  for (int frame = 1; frame < capture.frames(); ++frame) {
    const float air = (lowest[frame] + lowest[frame - 1]) / 2;
    for (const Side side : kSides) {
      const Point ankle = on(side, Point::LeftAnkle);
      const Vec3 move = capture.at(frame, ankle) - capture.at(frame - 1, ankle);
      const float lift = capture.at(frame, ankle).y() - move.y() / 2 - kAnkleHeight * scale - air;
      const float sideways = capture.traits.travel == Travel::NoDepth ? move.x() : 0;
      const float seen_speed = fps * std::sqrt(square(sideways) + square(move.y()));
      const float lower = 1 / (1 + square(square(lift / (0.008F * scale + 2.5F * noise))));
      const float still = 1 / (1 + square(seen_speed / (0.15F * scale + 8 * noise)));
      steps(frame, side) = {move, lower * square(still) * ease(0.14F * scale, 0.05F * scale, air)};
    }
  }
  for (const int cut : capture.cuts) std::ranges::fill(steps.row(cut), Step{Vec3::Zero(), 0});
  return steps;
}

/// The body's movement into each frame.
std::vector<Lanes> recover_speed(const Capture& capture, const TravelOptions& options) {
  const Grid<Step> steps = steps_of(capture);
  const auto fps = static_cast<float>(capture.fps);
  const float noise = ankle_doubt(capture, Side::Left).z();
  const float scale = body_scale(capture);
  Smoother<Lanes> smoother(capture.frames());
  std::ranges::fill(smoother.drag, Lanes::Constant(options.steadiness * square(fps / 30) *
                                                   (0.02F + square(noise / 0.02F / scale))));
  smoother.release(capture.cuts);

  // Where the feet disagree, later passes believe the one that the body's speed agrees with.
  std::vector<Lanes> speed;
  const float slip = (0.15F * scale + 10 * noise) / fps;
  for (int pass = 0; pass < 4; ++pass) {
    for (int frame = 0; frame < capture.frames(); ++frame) {
      float trust = 0.0002F;  // In nothing but a body at rest, which ends a long glide.
      Vec3 sum = Vec3::Zero();
      for (const Step& step : steps.row(frame)) {
        Vec3 slide = pass == 0 ? Vec3::Zero() : Vec3(step.move + to_vec3(speed[frame]));
        if (capture.traits.travel == Travel::NoDepth) slide.x() = 0;
        const float weight = step.stands / (1 + square(ground_length(slide) / slip));
        trust += weight;
        sum -= weight * step.move;
      }
      smoother.trust[frame] = trust;
      smoother.value[frame] = to_lanes(sum / trust);
    }
    speed = smoother.solve();
  }
  return speed;
}

}  // namespace

void recover_travel(Capture& capture, const TravelOptions& options, Notes& notes) {
  if (!options.enabled) return;
  if (!capture.traits.knows_height) {
    const std::vector<Span> flights = recover_height(capture);
    notes.push_back({"travel", "height_recovered",
                     "height recovered, with " + counted(size_of(flights), "jump"), size_of(flights),
                     flights});
  }
  if (capture.traits.travel == Travel::Full) return;

  const std::vector<Lanes> speed = recover_speed(capture, options);
  const bool sideways = capture.traits.travel == Travel::None;
  Eigen::Vector3d path = Eigen::Vector3d::Zero();
  double furthest = 0;
  for (int frame = 1; frame < capture.frames(); ++frame) {
    path += Eigen::Vector3d(sideways ? speed[frame][0] : 0, 0, speed[frame][2]);
    capture.shift(frame, path.cast<float>());
    furthest = std::max(furthest, path.norm());
  }
  notes.push_back({"travel",
                   "travel_recovered",
                   fmt::format("{} recovered from the feet (up to {:.1f} m)",
                               sideways ? "travel" : "depth travel", furthest),
                   capture.frames(),
                   {{0, capture.frames()}},
                   {{"furthest_mm", 1000 * furthest}}});
}

}  // namespace posebake
