#include "posebake/analyse/gravity.hpp"

#include <fmt/format.h>

#include <map>

#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

using enum Point;
using Vec2 = Eigen::Vector2f;
using Mat2 = Eigen::Matrix2f;

/// A frame counts as standing by the hips' distance from the lower foot, in legs, by the cosine between that
/// leg and the trunk, and by the cosine between the body and +Y. Cameras are seldom pitched by more than 40
/// degrees.
constexpr Ramp kTall{0.75F, 0.92F};
constexpr Ramp kStraightBack{0.8F, 0.92F};
constexpr Ramp kUpright{0.6F, 0.75F};
/// A foot bears no weight when it is this far above the other, in legs.
constexpr Ramp kLifted{0.15F, 0.35F};
/// How much people and trackers differ in their lean forwards, and in any direction.
constexpr float kLeanSpread = radians(1.8F);
constexpr float kBalanceSpread = radians(1);
/// The lean for feet that are a leg apart, and for each radian of bend at the hips.
constexpr float kWeightShift = radians(10);
constexpr float kBendShare = 0.25F;
/// A crouch may really be a seat, so its bend is doubted more, and it counts only where nobody stands.
constexpr float kCrouchedBendShare = 0.7F;
constexpr float kCrouchWeight = 0.1F;
/// Seconds. A lean that comes and goes lasts about this long, so a short take averages few of them.
constexpr float kLeanDuration = 1.5F;
/// Without legs, the trunk of someone seated or standing is off the vertical by about this much.
constexpr float kTrunkSpread = radians(10);

/// Metres: the size of a patch of floor, and how far a footprint lies from the floor's plane without noise.
constexpr float kPatch = 0.15F;
constexpr float kFootprintScatter = 0.015F;
/// In m/s, measured over twice this many seconds. A slower foot may be standing.
constexpr float kStandingSpeed = 0.35F;
constexpr float kSpeedReach = 0.07F;

/// In standard deviations. Footprints that disagree with the balance by more are on stairs or a slope.
constexpr float kMostDisagreement = 3.5F;
/// In standard deviations, the evidence that a tilt needs. It needs less in a camera's own axes, which are
/// hardly ever level. With over kCloseCase of that, a tilt of kNotableTilt gets a warning.
constexpr float kNeededEvidence = 3.2F;
constexpr float kNeededForOneCamera = 1.4F;
constexpr float kNeededForDepthCamera = 0.5F;
constexpr float kCloseCase = 0.75F;
constexpr float kNotableTilt = radians(6);
/// Metres. A source whose floor is this near to Y = 0 is not in the camera's axes.
constexpr float kFloorAtZero = 0.15F;

/// The direction of up as its slopes along X and Z, with their covariance.
struct Tilt {
  Vec2 slope;
  Mat2 covariance;

  Vec3 up() const { return Vec3(slope.x(), 1, slope.y()).normalized(); }
};

Vec2 slope_of(const Vec3& up) { return Vec2(up.x(), up.z()) / up.y(); }

struct Stance {
  Vec3 plumb;  ///< Unit, from the feet to the shoulders.
  /// Each of these is a way in which `plumb` can be off: the body's own lean forwards, the weight being
  /// nearer to one foot, and a bend at the hips.
  std::array<Vec3, 3> doubts;
  float seconds;  ///< How long it counts for.
};

/// `up` is a rough one, by which a lifted foot is told. Without it both feet bear weight.
void add_stances(const Performer& performer, const Vec3& up, std::vector<Stance>& stances) {
  const PointTracks& points = performer.points;
  const float leg = kTypicalLeg * performer.calibration.scale;
  const bool has_legs = has_been_seen(points, LeftAnkle) && has_been_seen(points, RightAnkle);
  const int step = sampling_step(points.frames());
  for (int frame = 0; frame < points.frames(); frame += step) {
    const Vec3 hips = points.middle(frame, LeftHip);
    const Vec3 shoulders = points.middle(frame, LeftShoulder);
    const Vec3 trunk = unit_or(shoulders - hips, Vec3::Zero());
    const Vec3 apart = points.across(frame, LeftAnkle);
    const float lifted = kLifted(std::abs(apart.dot(up)) / leg);
    const Vec3 feet = points.middle(frame, LeftAnkle) - std::copysign(lifted / 2, apart.dot(up)) * apart;
    const Vec3 legs = unit_or(hips - feet, trunk);
    const Vec3 forward = trunk_frame(points, frame) * Vec3::UnitZ();
    Stance stance{trunk,
                  {kTrunkSpread * forward, Vec3::Zero(), Vec3::Zero()},
                  static_cast<float>(step) / performer.fps()};
    if (has_legs) {
      stance.plumb = unit_or(shoulders - feet, Vec3::Zero());
      const float tall = kTall((hips - feet).norm() / leg);
      stance.doubts = {kLeanSpread * forward, kWeightShift * (1 - lifted) * apart / leg,
                       mix(kCrouchedBendShare, kBendShare, tall) * (trunk - legs)};
      stance.seconds *= mix(kCrouchWeight, 1, tall) * kStraightBack(trunk.dot(legs));
    }
    if (has_legs && !points.is_seen(frame, LeftAnkle) && !points.is_seen(frame, RightAnkle)) continue;
    stance.seconds *= kUpright(stance.plumb.y());
    if (stance.seconds > 0) stances.push_back(stance);
  }
}

/// Over time, a standing body's shoulders lie above its feet. Whoever sits, kneels or lies gives no evidence.
std::optional<Tilt> balance(std::span<const Performer> people, const Vec3& up) {
  std::vector<Stance> stances;
  for (const Performer& performer : people) add_stances(performer, up, stances);
  Stance sum{Vec3::Zero(), {Vec3::Zero(), Vec3::Zero(), Vec3::Zero()}, 0};
  for (const Stance& stance : stances) {
    sum.seconds += stance.seconds;
    sum.plumb += stance.seconds * stance.plumb;
    for (std::size_t at = 0; at < sum.doubts.size(); ++at)
      sum.doubts[at] += stance.seconds * stance.doubts[at];
  }
  if (sum.seconds < 1e-3F) return std::nullopt;
  Tilt tilt{slope_of(sum.plumb),
            square(kBalanceSpread) * (1 + kLeanDuration / sum.seconds) * Mat2::Identity()};
  // A habit turns with the body and a tilt does not, so for someone who turns round the doubts come to
  // nothing.
  for (const Vec3& doubt : sum.doubts) {
    const Vec2 mean = Vec2(doubt.x(), doubt.z()) / sum.seconds;
    tilt.covariance += mean * mean.transpose();
  }
  for (const Stance& stance : stances) {
    const Vec2 off = slope_of(stance.plumb) - tilt.slope;
    tilt.covariance += stance.seconds * kLeanDuration / square(sum.seconds) * off * off.transpose();
  }
  return tilt;
}

/// The mean of the low, still ankles on each patch of floor, so that standing long in one place has no more
/// say.
std::vector<Vec3> footprints(std::span<const Performer> people, const Vec3& up) {
  std::map<std::pair<int, int>, std::vector<Vec3>> patches;
  for (const Performer& performer : people) {
    const PointTracks& points = performer.points;
    const float scale = performer.calibration.scale;
    const int reach = points.frames_in(kSpeedReach);
    const float stride = kStandingSpeed * scale * static_cast<float>(2 * reach) / performer.fps();
    for (int frame = reach; frame + reach < points.frames(); frame += sampling_step(points.frames())) {
      const Point ankle = points.across(frame, LeftAnkle).dot(up) < 0 ? LeftAnkle : RightAnkle;
      // A source without travel still shows where the feet stand against each other.
      const auto place = [&](int at) -> Vec3 {
        return performer.calibration.traits.travel == Travel::Full ? points.at(at, ankle)
                                                                   : Vec3(points.across(at, LeftAnkle) / 2);
      };
      const bool is_alone = performer.calibration.traits.travel == Travel::Full;
      if (!points.is_seen(frame, ankle) ||
          (place(frame + reach) - place(frame - reach)).norm() > (is_alone ? stride : stride / 4))
        continue;
      for (const Vec3& at : {place(frame), is_alone ? place(frame) : Vec3(-place(frame))})
        patches[{nearest_int(at.x() / (kPatch * scale)), nearest_int(at.z() / (kPatch * scale))}].push_back(
            at);
    }
  }
  std::vector<Vec3> prints;
  prints.reserve(patches.size());
  for (const auto& [patch, places] : patches) prints.push_back(mean_of(places, {0, size_of(places)}));
  return prints;
}

/// A robust plane through `prints`, drawn towards `prior` as far as they leave it open.
Tilt floor_plane(const std::vector<Vec3>& prints, const Tilt& prior, float scatter) {
  const Vec3 centre = mean_of(prints, {0, size_of(prints)});
  Vec3 plane(prior.slope.x(), prior.slope.y(), 0);  // -height = plane . (x, z, 1)
  Mat3 normal;
  for (const float tolerance : {8.0F, 4.0F, 2.0F, 2.0F}) {
    std::vector<float> errors;
    errors.reserve(prints.size());
    for (const Vec3& print : prints)
      errors.push_back(std::abs(plane.dot(Vec3(print.x() - centre.x(), print.z() - centre.z(), 1)) +
                                print.y() - centre.y()));
    const float sigma = std::max(scatter, median(errors) / kMedianOfNormal);
    normal.setZero();
    normal.topLeftCorner<2, 2>() = prior.covariance.inverse();
    Vec3 right_side = normal * Vec3(prior.slope.x(), prior.slope.y(), 0);
    for (std::size_t at = 0; at < prints.size(); ++at) {
      const Vec3 row(prints[at].x() - centre.x(), prints[at].z() - centre.z(), 1);
      const float weight = robust_weight(errors[at], tolerance * sigma) / square(sigma);
      normal += weight * row * row.transpose();
      right_side += weight * (centre.y() - prints[at].y()) * row;
    }
    plane = normal.inverse() * right_side;
  }
  return {plane.head<2>(), normal.inverse().topLeftCorner<2, 2>()};
}

float deviations(const Vec2& slope, const Mat2& covariance) {
  return std::sqrt(slope.dot(covariance.inverse() * slope));
}

float needed_evidence(const Performer& performer) {
  const Calibration& body = performer.calibration;
  if (body.traits.knows_height && std::abs(percentile(clearance(performer), 0.25F)) < kFloorAtZero)
    return kNeededEvidence;
  if (body.traits.depth_camera) return kNeededForDepthCamera;
  return body.length_error > kVisibleNoise && body.traits.travel != Travel::Full ? kNeededForOneCamera
                                                                                 : kNeededEvidence;
}

}  // namespace

std::optional<Quat> find_tilt(std::span<const Performer> people, const LevelOptions& options, Notes& notes) {
  std::optional<Tilt> tilt = options.enabled ? balance(people, Vec3::Zero()) : std::nullopt;
  if (tilt) tilt = balance(people, tilt->up());
  if (!tilt) return std::nullopt;
  const Calibration& first = people.front().calibration;
  if (const std::vector<Vec3> prints = footprints(people, tilt->up()); prints.size() >= 3) {
    const Tilt floor =
        floor_plane(prints, *tilt,
                    kFootprintScatter * first.scale + 2 * (first.noise[LeftAnkle].y() + first.length_error));
    if (deviations(floor.slope - tilt->slope, tilt->covariance) < kMostDisagreement) tilt = floor;
  }
  // Cameras are pitched and seldom rolled, so a roll has to show by itself.
  tilt->slope.x() *= ease(kNeededEvidence / 2, kNeededEvidence,
                          std::abs(tilt->slope.x()) / std::sqrt(tilt->covariance(0, 0)));

  const float needed = options.caution * needed_evidence(people.front());
  const float evidence = deviations(tilt->slope, tilt->covariance);
  const float angle = degrees(angle_between(tilt->up(), Vec3::UnitY()));
  const bool is_large = angle >= (first.traits.levelled ? options.least_if_levelled_deg : options.least_deg);
  const bool tilted = is_large && evidence >= needed;
  notes.push_back({.stage = "level",
                   .kind = tilted ? "levelled" : "already_level",
                   .text = tilted ? fmt::format("levelled by {:.1f} degrees", angle) : "level already",
                   .count = tilted ? 1 : 0,
                   .figures = {{"angle_deg", angle}}});
  if (tilted) return shortest_turn(tilt->up(), Vec3::UnitY());
  if (is_large && evidence > kCloseCase * needed && angle > degrees(kNotableTilt)) {
    notes.push_back(warning("level", "unsure_tilt",
                            fmt::format("the performer leans by {:.0f} degrees, or else the camera does; to "
                                        "level the take, use --set level.caution=0",
                                        angle)));
  }
  return std::nullopt;
}

}  // namespace posebake
