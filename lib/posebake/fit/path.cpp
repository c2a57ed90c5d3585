#include "posebake/fit/path.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/camera_path.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

/// The weight of a speed of zero, against 1 for a sure foothold. It stops a body that has touched nothing for
/// long.
constexpr float kRestWeight = 0.0002F;
/// The path's stiffness at 30 fps without noise, and the metres of noise in depth that add 1 to it.
constexpr float kLeastStiffness = 0.02F;
constexpr float kNoisePerStiffness = 0.02F;
/// In m/s, and in m/s for each metre of noise. A foothold that slides this fast keeps half of its weight.
constexpr float kSlip = 0.15F;
constexpr float kSlipPerNoise = 20;
constexpr int kPathRounds = 4;

}  // namespace

void fit_height(Performer& performer, const std::vector<Span>& flights, Notes& notes) {
  PointTracks& points = performer.points;
  const std::vector<float> lowest = clearance(performer);
  for (int frame = 0; frame < points.frames(); ++frame) points.shift(frame, {0, -lowest[frame], 0});
  const auto hips = [&](int frame) { return points.middle(frame, Point::LeftHip).y(); };
  for (const Span flight : flights) {
    const auto length = static_cast<float>(flight.length());
    for (int frame = flight.begin + 1; frame < flight.end; ++frame) {
      const auto t = static_cast<float>(frame - flight.begin);
      const float arc = kGravity * t * (length - t) / (2 * square(performer.fps()));
      points.shift(
          frame,
          {0, std::max(0.0F, mix(hips(flight.begin), hips(flight.end), t / length) + arc - hips(frame)), 0});
    }
  }
  notes.push_back({"travel", "height_recovered",
                   "height recovered, with " + counted(size_of(flights), "jump"), size_of(flights), flights});
}

void fit_travel(Performer& performer, const std::vector<Foothold>& footholds, const TravelOptions& options,
                Notes& notes) {
  PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  const bool sideways = body.traits.travel != Travel::NoDepth;
  const Lanes lacking(sideways ? 1 : 0, 0, 1, 0);
  const float noise = resting_noise(body, Point::LeftAnkle).z();
  const float stiffness = options.steadiness * square(performer.fps() / 30) *
                          (kLeastStiffness + square(noise / (kNoisePerStiffness * body.scale)));
  const float slip = (kSlip * body.scale + kSlipPerNoise * noise) / performer.fps();

  // The unknown is the body's step into each frame. Where footholds disagree, later rounds believe the one
  // that agrees with the body's speed.
  CurveFit<Lanes> fit(points.frames(), body.cuts);
  std::vector<Lanes> steps;
  for (int round = 0; round < kPathRounds; ++round) {
    fit.add_smoothness(stiffness, 0);
    parallel_blocks(points.frames(), [&](Span block) {
      for (int frame = block.begin; frame < block.end; ++frame)
        fit.add_goal(frame, Lanes::Zero(), Lanes::Constant(kRestWeight));
      const auto from = [&](int frame) {
        return std::ranges::lower_bound(footholds, frame, {}, &Foothold::frame);
      };
      for (const auto& [frame, point, weight] : std::span(from(block.begin), from(block.end))) {
        const Lanes step = lacking * to_lanes(points.at(frame - 1, point) - points.at(frame, point));
        const float slide = steps.empty() ? 0 : (steps[frame] - step).matrix().norm();
        fit.add_goal(frame, step, Lanes::Constant(weight * robust_weight(slide, slip)));
      }
    });
    steps = fit.solve();
  }

  if (body.traits.on_rays) {
    std::vector<float> weights(points.frames(), 0);
    for (const Foothold& foothold : footholds) weights[foothold.frame] += foothold.weight;
    anchor_to_rays(steps, weights, performer, notes);
  }
  // Where a new shot shows the body says nothing of where it is, so it carries on from where its feet were.
  for (const int cut : body.cuts)
    steps[cut] = Lanes(1, 0, 1, 0) *
                 to_lanes(points.middle(cut - 1, Point::LeftAnkle) - points.middle(cut, Point::LeftAnkle));
  Eigen::Vector3d path = Eigen::Vector3d::Zero();
  double furthest = 0;
  for (int frame = 1; frame < points.frames(); ++frame) {
    path += to_vec3(steps[frame]).cast<double>();
    steps[frame] = to_lanes(path.cast<float>());
    furthest = std::max(furthest, path.norm());
  }
  parallel_frames(points.frames() - 1,
                  [&](int before) { points.shift(before + 1, to_vec3(steps[before + 1])); });
  notes.push_back({"travel",
                   "travel_recovered",
                   fmt::format("{} from the feet (up to {:.1f} m)",
                               body.traits.on_rays ? "travel corrected"
                               : sideways          ? "travel recovered"
                                                   : "depth travel recovered",
                               furthest),
                   points.frames(),
                   {{0, points.frames()}},
                   {{"furthest_mm", 1000 * furthest}}});
}

}  // namespace posebake
