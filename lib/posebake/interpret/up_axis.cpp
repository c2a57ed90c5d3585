#include "posebake/interpret/up_axis.hpp"

#include <numeric>

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

using enum Point;

// An axis costs the mean of these over the frames. Standing and sitting upright cost nothing.
constexpr float kOnFloorCost = 1;       ///< Balanced on the hands, the knees, the seat or the back.
constexpr float kUnsupportedCost = 10;  ///< Falling over, or on the head.
/// What an axis gains by being the layout's usual one, and by a floor at zero along Y or Z, as capture
/// systems put it.
constexpr float kUsualGain = 2;
constexpr float kFloorAtZeroGain = 2;
/// By the metres that the hips rise beyond what stairs would explain. Only a ladder leads straight up.
constexpr Ramp kRisingStraightUp{1, 2.5F};
/// A second axis within this cost gets a warning.
constexpr float kCloseCase = 0.5F;

/// The cosine of the angle within which a body is upright, or leans on its feet. It allows for a pitched
/// camera.
constexpr float kUpright = 0.72F;
/// Metres: how far above the lowest part another may be and bear weight, how far outside those the centre of
/// mass may lie, and how far from zero a floor may be.
constexpr float kBearingHeight = 0.14F;
constexpr float kOverhang = 0.2F;
constexpr float kFloorPlay = 0.08F;

struct Posture {
  float cost;
  float floor;  ///< Along the axis, in the file's unit.
};

/// `scale` is the size of the body in the file's unit, where a typical adult in metres is 1.
Posture posture(const BodyView& body, int frame, const Vec3& up, float scale,
                const std::vector<Support>& supports) {
  const auto height = [&](const Support& support) {
    return body.at(frame, support.point).dot(up) - support.height;
  };
  float floor = std::numeric_limits<float>::max();
  for (const Support& support : supports) floor = std::fmin(floor, height(support));
  const Vec3 hips = body.middle(frame, LeftHip);
  const Vec3 trunk = (body.middle(frame, LeftShoulder) - hips).normalized();
  const Vec3 mass = centre_of_mass(body, frame);
  if (!trunk.allFinite()) return {kNoNumber, kNoNumber};
  if (!mass.allFinite()) return {trunk.dot(up) > kUpright ? 0 : kUnsupportedCost, kNoNumber};

  Eigen::AlignedBox3f base;
  bool on_feet = false;
  for (const Support& support : supports) {
    if (!(height(support) - floor < kBearingHeight * scale)) continue;
    const Vec3 from_mass = body.at(frame, support.point) - mass;
    if (support.part != Bone::Head &&
        (on(Side::Left, support.part) != Bone::LeftUpperArm || trunk.dot(up) > -kUpright))
      base.extend(from_mass - up * from_mass.dot(up));
    on_feet |= support.is_foot() && hips.dot(up) - floor > 2 * kBearingHeight * scale;
  }
  const bool leans_on_feet = (mass - body.middle(frame, LeftAnkle)).normalized().dot(up) > kUpright;
  if (on_feet && (trunk.dot(up) > kUpright || leans_on_feet)) return {0, floor};
  const bool is_balanced = !base.isEmpty() && base.exteriorDistance(Vec3::Zero()) < kOverhang * scale;
  return {trunk.dot(up) > kUpright ? kOnFloorCost / 2 : is_balanced ? kOnFloorCost : kUnsupportedCost, floor};
}

/// The mean of the frames' costs, unless both ends of the take agree. Whoever stands at both may do anything
/// between them, and nobody begins and ends by falling over.
float take_cost(const std::vector<float>& costs) {
  if (costs.empty()) return 0;
  const float mean = std::accumulate(costs.begin(), costs.end(), 0.0F) / static_cast<float>(costs.size());
  if (std::max(costs.front(), costs.back()) == 0) return std::min(mean, kOnFloorCost);
  return std::max(mean, std::min(costs.front(), costs.back()) / 2);
}

/// How much further the hips range along `up` than across it, in the file's unit.
float straight_rise(const BodyView& body, Axis up) {
  Vec3 range;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<float> places =
        body.values([&](int frame) { return body.middle(frame, LeftHip)[axis]; });
    range[axis] = percentile(places, 0.98F) - percentile(places, 0.02F);
  }
  const float rise = std::exchange(range[index_of(up) / 2], 0);
  return rise - range.norm();
}

float axis_cost(const BodyView& body, Axis axis, float metres_per_unit) {
  const Vec3 up = direction_of(axis);
  const float scale = body.leg_length() / kTypicalLeg;
  const std::vector<Support> supports = all_supports(scale, kAnkleHeight * scale);
  std::vector<float> floors;
  const std::vector<float> costs = body.values([&](int frame) {
    const Posture found = posture(body, frame, up, scale, supports);
    if (std::isfinite(found.floor)) floors.push_back(std::abs(found.floor));
    return found.cost;
  });
  const float cost =
      take_cost(costs) + kUnsupportedCost / 2 * kRisingStraightUp(straight_rise(body, axis) / scale);
  // Where the hips stay at zero, the source has centred the body and knows of no floor.
  const float hips = median(body.values([&](int frame) { return body.middle(frame, LeftHip).dot(up); }));
  const bool has_floor_at_zero =
      hips > kFloorPlay / 2 * scale && median(std::move(floors), 1 / metres_per_unit) < kFloorPlay * scale;
  return cost - ((axis == Axis::PosY || axis == Axis::PosZ) && has_floor_at_zero ? kFloorAtZeroGain : 0);
}

}  // namespace

Axis guess_up(const BodyView& body, std::optional<Axis> usual, float metres_per_unit, Notes& notes) {
  std::vector<std::pair<float, Axis>> costs;
  // Of two that are as good, the more common one comes first.
  for (const Axis axis : {Axis::PosY, Axis::PosZ, Axis::NegY, Axis::NegZ, Axis::PosX, Axis::NegX})
    costs.emplace_back(axis_cost(body, axis, metres_per_unit) - (axis == usual ? kUsualGain : 0), axis);
  std::ranges::stable_sort(costs, {}, &std::pair<float, Axis>::first);
  if (costs[1].first - costs[0].first < kCloseCase) {
    notes.push_back(warning(
        "read", "unsure_up",
        fmt::format("the body could also lie or stand with {} up, so {} is a guess; set it with --input-up",
                    name_of(costs[1].second), name_of(costs[0].second))));
  }
  return costs[0].second;
}

}  // namespace posebake
