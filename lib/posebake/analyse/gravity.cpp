#include "posebake/analyse/gravity.hpp"

#include <fmt/format.h>

#include <map>

#include "posebake/analyse/support.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/rotation.hpp"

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

/// Metres: the size of a patch of floor, and how far an ankle, which may be on tiptoe, lies from the floor's
/// plane.
constexpr float kPatch = 0.15F;
constexpr Allowance kFootprintScatter{0.025F, 2};

/// By their standard deviations from the balance. Footprints that disagree with it are on stairs or a slope.
constexpr Ramp kAgreeing{3.8F, 3.2F};
/// In standard deviations, the evidence that a tilt needs in axes that are meant to be level.
constexpr float kNeededEvidence = 3.2F;
/// With over this share of the evidence that it needs, a tilt of this size gets a warning.
constexpr float kCloseCase = 0.75F;
constexpr float kNotableTilt = radians(6);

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

/// Where `support` is empty, both feet bear weight.
void add_stances(const Performer& performer, const SupportWeights& support, std::vector<Stance>& stances) {
  const PointTracks& points = performer.points;
  const float leg = kTypicalLeg * performer.calibration.scale;
  const bool has_legs = has_been_seen(points, LeftAnkle) && has_been_seen(points, RightAnkle);
  const int step = sampling_step(points.frames());
  for (int frame = 0; frame < points.frames(); frame += step) {
    const Vec3 hips = points.middle(frame, LeftHip);
    const Vec3 shoulders = points.middle(frame, LeftShoulder);
    const Vec3 trunk = unit_or(shoulders - hips, Vec3::Zero());
    const Vec3 apart = points.across(frame, LeftAnkle);
    const auto weight = [&](Side side) { return support.empty() ? 1 : support(frame, side) + 0.01F; };
    const float to_left =
        (weight(Side::Left) - weight(Side::Right)) / (weight(Side::Left) + weight(Side::Right));
    const Vec3 feet = points.middle(frame, LeftAnkle) + to_left / 2 * apart;
    const Vec3 legs = unit_or(hips - feet, trunk);
    const Vec3 forward = trunk_frame(points, frame) * Vec3::UnitZ();
    Stance stance{trunk,
                  {kTrunkSpread * forward, Vec3::Zero(), Vec3::Zero()},
                  static_cast<float>(step) / performer.fps()};
    if (has_legs) {
      stance.plumb = unit_or(shoulders - feet, Vec3::Zero());
      const float tall = kTall((hips - feet).norm() / leg);
      stance.doubts = {kLeanSpread * forward, kWeightShift * (1 - std::abs(to_left)) * apart / leg,
                       mix(kCrouchedBendShare, kBendShare, tall) * (trunk - legs)};
      stance.seconds *= mix(kCrouchWeight, 1, tall) * kStraightBack(trunk.dot(legs));
    }
    if (has_legs && !points.is_seen(frame, LeftAnkle) && !points.is_seen(frame, RightAnkle)) continue;
    stance.seconds *= kUpright(stance.plumb.y());
    if (stance.seconds > 0) stances.push_back(stance);
  }
}

/// Over time, a standing body's shoulders lie above its feet. Whoever sits, kneels or lies gives no evidence.
std::optional<Tilt> balance(std::span<const Performer> people, const std::vector<SupportWeights>& supports) {
  std::vector<Stance> stances;
  for (std::size_t index = 0; index < people.size(); ++index)
    add_stances(people[index], supports[index], stances);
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

/// The mean place of the standing ankles on each patch of floor, with a weight of up to 1 in the last lane.
/// So standing long in one place has no more say.
std::vector<Lanes> footprints(std::span<const Performer> people,
                              const std::vector<SupportWeights>& supports) {
  std::map<std::pair<int, int>, Lanes> patches;
  for (std::size_t index = 0; index < people.size(); ++index) {
    const Performer& performer = people[index];
    const PointTracks& points = performer.points;
    const float patch = kPatch * performer.calibration.scale;
    for (int frame = 1; frame < points.frames(); frame += sampling_step(points.frames())) {
      for (const Side side : kSides) {
        float weight = points.is_seen(frame, on(side, LeftAnkle)) ? square(supports[index](frame, side)) : 0;
        Vec3 place = performer.in_room(frame, on(side, LeftAnkle));
        // Without a path, feet that both stand still show where they are against each other.
        if (performer.path.known != Vec3::Ones()) {
          const Vec3 apart = points.across(frame, LeftAnkle);
          weight *= square(
              supports[index](frame, opposite(side)) *
              robust_weight((apart - points.across(frame - 1, LeftAnkle)).norm() * performer.fps(), patch));
          place = outwards(side) / 2 * apart;
        }
        patches.try_emplace({nearest_int(place.x() / patch), nearest_int(place.z() / patch)}, Lanes::Zero())
            .first->second += weight * to_lanes(place, 1);
      }
    }
  }
  std::vector<Lanes> prints;
  for (const auto& [patch, sum] : patches) {
    if (sum[3] > 1e-6F) prints.push_back(to_lanes(to_vec3(sum) / sum[3], std::min(1.0F, sum[3])));
  }
  return prints;
}

/// A robust plane through `prints`, drawn towards `prior` as far as they leave it open.
Tilt floor_plane(const std::vector<Lanes>& prints, const Tilt& prior, float scatter) {
  Lanes centre = Lanes::Zero();
  for (const Lanes& print : prints) centre += print[3] * to_lanes(to_vec3(print), 1);
  const float count = centre[3];
  centre /= count;
  Vec3 plane(prior.slope.x(), prior.slope.y(), 0);  // -height = plane . (x, z, 1)
  Mat3 normal;
  const auto row = [&](const Lanes& print) { return Vec3(print[0] - centre[0], print[2] - centre[2], 1); };
  const auto error = [&](const Lanes& print) { return plane.dot(row(print)) + print[1] - centre[1]; };
  for (const float tolerance : {8.0F, 4.0F, 2.0F, 2.0F}) {
    float mean_error = 0;
    for (const Lanes& print : prints) mean_error += print[3] * std::abs(error(print)) / count;
    const float sigma = std::max(scatter, mean_error);
    normal.setZero();
    normal.topLeftCorner<2, 2>() = prior.covariance.inverse();
    Vec3 right_side = normal * Vec3(prior.slope.x(), prior.slope.y(), 0);
    for (const Lanes& print : prints) {
      const float weight = print[3] * robust_weight(error(print), tolerance * sigma) / square(sigma);
      normal += weight * row(print) * row(print).transpose();
      right_side += weight * (centre[1] - print[1]) * row(print);
    }
    plane = normal.inverse() * right_side;
  }
  return {plane.head<2>(), normal.inverse().topLeftCorner<2, 2>()};
}

float deviations(const Vec2& slope, const Mat2& covariance) {
  return std::sqrt(slope.dot(covariance.inverse() * slope));
}

float needed_evidence(const Performer& performer) {
  // A source whose floor lies at Y = 0 is not in a camera's axes.
  const bool has_floor_at_zero =
      performer.path.known.y() == 1 && std::abs(percentile(clearance(performer), 0.25F)) < kOnFloor.from;
  const bool is_exact = resting_noise(performer, LeftAnkle).y() < kVisibleNoise * performer.calibration.scale;
  return has_floor_at_zero || is_exact ? kNeededEvidence : performer.tracker.tilt_evidence;
}

}  // namespace

std::optional<Quat> find_tilt(std::span<const Performer> people, const LevelOptions& options, Notes& notes) {
  std::vector<SupportWeights> supports(people.size());
  std::optional<Tilt> tilt = options.enabled ? balance(people, supports) : std::nullopt;
  if (!tilt) return std::nullopt;
  for (std::size_t index = 0; index < people.size(); ++index)
    supports[index] = find_support(people[index], 1, tilt->up());
  tilt = balance(people, supports).value_or(*tilt);
  const Performer& first = people.front();
  if (const std::vector<Lanes> prints = footprints(people, supports); !prints.empty()) {
    const Vec3 noise = first.error.spread(LeftAnkle).array() + first.error.slow;
    const Tilt floor = floor_plane(prints, *tilt, kFootprintScatter.of(first, noise).y());
    const float share = kAgreeing(deviations(floor.slope - tilt->slope, tilt->covariance));
    tilt->slope += share * (floor.slope - tilt->slope);
    tilt->covariance += share * (floor.covariance - tilt->covariance);
  }
  // Cameras are pitched and seldom rolled, so a roll has to show by itself.
  tilt->slope.x() *= ease(kNeededEvidence / 2, kNeededEvidence,
                          std::abs(tilt->slope.x()) / std::sqrt(tilt->covariance(0, 0)));

  const float needed = options.caution * needed_evidence(first);
  const float evidence = deviations(tilt->slope, tilt->covariance);
  const float angle = degrees(angle_between(tilt->up(), Vec3::UnitY()));
  // Each threshold is crossed over a twentieth of its size, so that no small change of the input tips the
  // take.
  const auto reaches = [](float value, float least) { return ease(least - 1e-6F, 1.05F * least, value); };
  const float largeness =
      reaches(angle, first.path.is_levelled ? options.least_if_levelled_deg : options.least_deg);
  const float share = largeness * reaches(evidence, needed);
  const bool tilted = share > 0;
  notes.push_back(
      {.stage = "level",
       .kind = tilted ? "levelled" : "already_level",
       .text = tilted ? fmt::format("levelled by {:.1f} degrees", share * angle) : "level already",
       .count = tilted ? 1 : 0,
       .figures = {{"angle_deg", angle}}});
  if (tilted) return slerp(Quat::Identity(), shortest_turn(tilt->up(), Vec3::UnitY()), share);
  if (largeness > 0 && evidence > kCloseCase * needed && angle > degrees(kNotableTilt)) {
    notes.push_back(warning("level", "unsure_tilt",
                            fmt::format("the performer leans by {:.0f} degrees, or else the camera does; to "
                                        "level the take, use --set level.caution=0",
                                        angle)));
  }
  return std::nullopt;
}

}  // namespace posebake
