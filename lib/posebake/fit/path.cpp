#include "posebake/fit/path.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

/// Hertz: how fast the body's distance is believed to change.
constexpr float kDistanceBandwidth = 0.5F;
/// The weight of a speed of zero, against 1 for a sure support. It stops a body that has touched nothing for
/// long.
constexpr float kStoppingWeight = 0.0002F;
/// The metres of noise in depth that give the path a stiffness of 1 at 30 fps.
constexpr float kNoisePerStiffness = 0.02F;
/// Seconds to either side over which the feet's slide is averaged to see whether the camera moves.
constexpr float kCameraReach = 1.5F;
/// It does by that slide, as a share of how fast the feet move against the hips.
constexpr Ramp kCameraMoves{0.35F, 0.56F};

/// A part that bears weight into `frame`, and the step of the body that would keep it still.
struct Foothold {
  Lanes step;
  int frame;
  float weight;
};

std::vector<Foothold> footholds_of(const Performer& performer, const Channels<float>& support) {
  const std::vector<Support> parts = supports_of(performer);
  const Lanes lacking = (to_lanes(performer.path.known) < 1).cast<float>() * Lanes(1, 0, 1, 0);
  std::vector<Foothold> footholds;
  for (int part = 0; part < size_of(parts); ++part) {
    const Point point = parts[part].point;
    for (int frame = 1; frame < performer.frames(); ++frame) {
      if (support(frame, part) > 0 && performer.points.is_seen(frame, point))
        footholds.push_back(
            {lacking * to_lanes(performer.in_room(frame - 1, point) - performer.in_room(frame, point)), frame,
             support(frame, part)});
    }
  }
  return footholds;
}

/// Keeps what is fast in the steps, and leaves the slow part to a path that is partly known, unless the feet
/// show that it is the camera that moves.
void anchor_to_path(std::vector<Lanes>& steps, const std::vector<Foothold>& footholds,
                    const Performer& performer, Notes& notes) {
  const PointTracks& points = performer.points;
  const float fps = performer.fps();
  const int frames = points.frames();
  // Weighted sums of the slide along X and Z, with the feet's own speed between them and the weight last.
  std::vector<Lanes> sums(frames, Lanes::Zero());
  for (const auto& [step, frame, weight] : footholds) {
    const Vec3 stride = points.across(frame, Point::LeftAnkle) - points.across(frame - 1, Point::LeftAnkle);
    sums[frame] += weight * Lanes(steps[frame][0], stride.norm() / 2, steps[frame][2], 1);
  }
  blur(sums, kCameraReach * fps);

  // Sure feet are believed over the path for this many seconds.
  const Lanes known = to_lanes(performer.path.known, 1).max(1e-3F).min(0.999F);
  const Lanes seconds = (1 - known) / known;
  CurveFit<Lanes> fit(frames, performer.calibration.cuts);
  std::vector<float> moves(frames);
  for (int frame = 0; frame < frames; ++frame) {
    const float weight = sums[frame][3] + 0.01F;
    const Lanes mean = sums[frame] / weight;
    // The distance wanders by itself, so a slide in depth counts half.
    moves[frame] = kCameraMoves(ground_length(Vec3(mean[0], 0, mean[2] / 2)) /
                                (kSliding.base * performer.calibration.scale / fps + mean[1]));
    fit.add_goal(frame, Lanes::Zero(), (fps * seconds).square().inverse());
    fit.add_step(frame, (1 - moves[frame]) * steps[frame], Lanes::Constant(weight));
  }
  const std::vector<Lanes> corrections = fit.solve();
  for (int frame = 1; frame < frames; ++frame)
    steps[frame] = moves[frame] * steps[frame] + corrections[frame] - corrections[frame - 1];

  const std::vector<Span> moving = spans_where(frames, [&](int frame) { return moves[frame] > 0.5F; });
  if (!moving.empty())
    notes.push_back({"travel", "moving_camera", "the camera moves, so the travel is taken from the feet",
                     total_length(moving), moving});
}

}  // namespace

void smooth_path(Performer& performer) {
  std::vector<Vec3>& path = performer.path.origin;
  if (std::ranges::all_of(path, [](const Vec3& place) { return place.isZero(0); })) return;
  const float direction = stiffness_for(kPelvisBandwidth, performer.fps());
  const Lanes stiffness(direction, direction, direction, stiffness_for(kDistanceBandwidth, performer.fps()));
  CurveFit<Lanes> fit(size_of(path), performer.calibration.cuts);
  for (int frame = 0; frame < size_of(path); ++frame) {
    fit.add_goal(frame, to_lanes(unit_or(path[frame], Vec3::Zero()), path[frame].norm()), Lanes::Ones());
    fit.add_stiffness(frame, stiffness);
  }
  std::ranges::transform(fit.solve(), path.begin(),
                         [](const Lanes& place) -> Vec3 { return place[3] * to_vec3(place); });
}

void fit_height(Performer& performer, const std::vector<Span>& flights, Notes& notes) {
  std::vector<Vec3>& path = performer.path.origin;
  const std::vector<float> lowest = clearance(performer);
  for (int frame = 0; frame < size_of(path); ++frame) path[frame].y() -= lowest[frame];
  const auto hips = [&](int frame) {
    return (performer.points.middle(frame, Point::LeftHip) + path[frame]).y();
  };
  for (const Span flight : flights) {
    const auto length = static_cast<float>(flight.length());
    for (int frame = flight.begin + 1; frame < flight.end; ++frame) {
      const auto t = static_cast<float>(frame - flight.begin);
      const float arc = kGravity * t * (length - t) / (2 * square(performer.fps()));
      path[frame].y() +=
          std::max(0.0F, mix(hips(flight.begin), hips(flight.end), t / length) + arc - hips(frame));
    }
  }
  performer.path.known.y() = 1;
  notes.push_back({"travel", "height_recovered",
                   "height recovered, with " + counted(size_of(flights), "jump"), size_of(flights), flights});
}

void fit_travel(Performer& performer, const Channels<float>& support, const TravelOptions& options,
                Notes& notes) {
  const int frames = performer.frames();
  const Calibration& body = performer.calibration;
  Path& path = performer.path;
  const float noise = performer.error.spread(Point::LeftAnkle).z();
  const float stiffness = options.steadiness * square(performer.fps() / 30) *
                          square(std::max(noise / body.scale, 2 * kVisibleNoise) / kNoisePerStiffness);
  const float slip = kSliding.of(performer, Vec3::Constant(noise)).z() / performer.fps();

  // The unknown is the body's step into each frame. Where footholds disagree, later rounds believe the one
  // that agrees with the body's speed.
  const std::vector<Foothold> footholds = footholds_of(performer, support);
  CurveFit<Lanes> fit(frames, body.cuts);
  std::vector<Lanes> steps;
  for (const bool is_first_round : {true, false, false, false}) {
    fit.add_smoothness(stiffness, 0);
    for (int frame = 0; frame < frames; ++frame)
      fit.add_goal(frame, Lanes::Zero(), Lanes::Constant(kStoppingWeight));
    for (const auto& [step, frame, weight] : footholds) {
      const float slide = is_first_round ? 0 : (steps[frame] - step).matrix().norm();
      fit.add_goal(frame, step, Lanes::Constant(weight * robust_weight(slide, slip)));
    }
    steps = fit.solve();
  }
  const bool corrects = path.known.z() > 0;
  if (corrects) anchor_to_path(steps, footholds, performer, notes);

  // Where a new shot shows the body says nothing of where it is, so it carries on from where its feet were.
  const auto feet = [&](int frame) {
    return to_lanes(performer.points.middle(frame, Point::LeftAnkle) + path.origin[frame]);
  };
  for (const int cut : body.cuts) steps[cut] = Lanes(1, 0, 1, 0) * (feet(cut - 1) - feet(cut));
  Eigen::Vector3d travelled = Eigen::Vector3d::Zero();
  double furthest = 0;
  for (int frame = 1; frame < frames; ++frame) {
    travelled += to_vec3(steps[frame]).cast<double>();
    path.origin[frame] += travelled.cast<float>();
    furthest = std::max(furthest, travelled.norm());
  }
  const char* what = corrects             ? "travel corrected"
                     : path.known.x() < 1 ? "travel recovered"
                                          : "depth travel recovered";
  path.known.x() = path.known.z() = 1;
  notes.push_back({"travel",
                   "travel_recovered",
                   fmt::format("{} from the feet (up to {:.1f} m)", what, furthest),
                   frames,
                   {{0, frames}},
                   {{"furthest_mm", 1000 * furthest}}});
}

}  // namespace posebake
