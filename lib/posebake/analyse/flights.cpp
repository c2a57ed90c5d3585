#include "posebake/analyse/flights.hpp"

#include "posebake/analyse/support.hpp"

namespace posebake {
namespace {

/// In m/s. Legs that straighten more slowly do not leave the floor.
constexpr float kLeastTakeOff = 0.6F;
/// Within this many seconds in the air, the legs have under this share of their speed at take-off or landing.
constexpr float kBraking = 0.13F;
constexpr float kSpeedInAir = 0.3F;
/// Smoothing and the ankles' own push hide speed, so a flight may last between these multiples of what the
/// take-off suggests, up to a second.
/// A landing has at least the first share of that speed.
constexpr float kShortestShare = 0.6F;
constexpr float kHiddenSpeed = 2.25F;
/// Metres. Feet that push the body off are this far below the hips.
constexpr float kLeastLeg = 0.55F;
/// Metres. A foot that moves back under the body by more was standing.
constexpr float kShortestStance = 0.25F;

}  // namespace

std::vector<Span> find_flights(const Performer& performer) {
  const PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  const std::vector<float> lowest = clearance(performer);
  const SupportWeights support = find_support(performer);
  const auto hips = [&](int frame) {
    return (points.middle(frame, Point::LeftHip) + performer.path.origin[frame]).y() - lowest[frame];
  };
  const auto speed = [&](int frame) { return (hips(frame) - hips(frame - 1)) * performer.fps(); };
  const auto is_on_feet = [&](int frame) {
    return support(frame, Side::Left) + support(frame, Side::Right) > 0 &&
           hips(frame) > kLeastLeg * body.scale;
  };
  // A runner's legs straighten before a footfall and bend after it, which looks like a jump the wrong way
  // round.
  const auto sweeps_back = [&](int from, int to) {
    const Point ankle =
        points.across((from + to) / 2, Point::LeftAnkle).y() < 0 ? Point::LeftAnkle : Point::RightAnkle;
    const auto ahead = [&](int frame) {
      return (points.at(frame, ankle) - points.middle(frame, Point::LeftHip))
          .dot(unit_or(points.across(frame, Point::LeftHip).cross(Vec3::UnitY()), Vec3::Zero()));
    };
    return ahead(from) - ahead(to) > kShortestStance * body.scale;
  };
  const int braking = points.frames_in(kBraking);

  std::vector<Span> flights;
  for (const Span shot : performer.shots()) {
    for (int start = shot.begin + 2; start + braking + 2 < shot.end; ++start) {
      const float take_off = speed(start);
      if (take_off < kLeastTakeOff * std::sqrt(body.scale) ||
          std::max(speed(start - 1), speed(start + 1)) > take_off ||
          speed(start + braking) > kSpeedInAir * take_off || !is_on_feet(start))
        continue;
      const int latest = start + points.frames_in(std::min(1.0F, kHiddenSpeed * 2 * take_off / kGravity));
      const int last = std::min(latest, shot.end - 2);
      const auto lands = [&](int frame) {
        return speed(frame) < -kShortestShare * take_off && speed(frame + 1) >= speed(frame) &&
               is_on_feet(frame - 1) && speed(frame - braking) > kSpeedInAir * speed(frame);
      };
      int landing =
          start + std::max(braking, nearest_int(kShortestShare * 2 * take_off / kGravity * performer.fps()));
      while (landing <= last && !lands(landing)) ++landing;
      if (landing > last || sweeps_back(start, landing - 1)) continue;
      flights.push_back({start, landing - 1});
      start = landing - 1;
    }
  }
  return flights;
}

}  // namespace posebake
