#include "posebake/fuse/agreement.hpp"

#include <utility>

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::fuse {
namespace {

/// Seconds between the moments that are compared.
constexpr double kCompareStep = 0.1;
/// In those moments: how long a pose's turn is averaged, and how far to either side the body's place and a
/// disagreement are. A tracker's errors come and go, and those of a camera that has moved stay.
constexpr int kTurnMoments = 30;
constexpr float kApartReach = 10;
constexpr float kAstrayReach = 3;
/// Views that agree for fewer moments, between two disagreements, do so by chance.
constexpr int kChanceMoments = 10;
/// Metres. A distance that comes from a body's size errs in proportion, so errors are scaled to this one.
constexpr float kUsualDistance = 4;
/// Metres at that distance. A view that puts the body further from where the others do shows someone else.
constexpr float kElsewhere = 0.6F;
constexpr float kWorstQuarter = 0.75F;

struct Gap {
  float rays;  ///< The median over the joints.
  Vec3 apart;
};

/// Nothing if they have no joint in common.
std::optional<Gap> gap_between(const Glance& one, const Glance& other) {
  const Vec3 shift = other.shift_to(one.joints, one.weights);
  const bool has_places = one.reach != Reach::Pose && other.reach != Reach::Pose;
  std::array<float, kJoints> misses{};
  int count = 0;
  for (int joint = 0; joint < kJoints; ++joint) {
    if (one.weights[joint] <= 0 || other.weights[joint] <= 0) continue;
    const Vec3 normal =
        unit_or(one.ray_to(one.joints[joint]).cross(other.ray_to(other.joints[joint])), Vec3::UnitY());
    const Vec3 miss = one.joints[joint] - other.joints[joint];
    misses[count++] = std::abs(normal.dot(has_places ? miss : Vec3(miss - shift)));
  }
  if (count == 0) return std::nullopt;
  std::sort(misses.begin(), misses.begin() + count);
  const float distance = std::max({one.distance(), other.distance(), kUsualDistance});
  return Gap{misses[count / 2], has_places ? Vec3(shift * (kUsualDistance / distance)) : Vec3::Zero()};
}

/// The moments at which the first witness may see the subject.
std::vector<double> moments_of(const Witness& first) {
  const double start = seconds_of(*first.seen, 0);
  std::vector<double> moments(
      static_cast<std::size_t>((seconds_of(*first.seen, first.seen->points.frames()) - start) /
                               kCompareStep) +
      1);
  for (std::size_t at = 0; at < moments.size(); ++at)
    moments[at] = start + static_cast<double>(at) * kCompareStep;
  return moments;
}

/// A camera that pans moves standing feet across its picture. The stiller foot is taken to stand.
float drift_of(const Witness& witness, const Camera& camera, const std::vector<double>& moments) {
  std::vector<Vec3> steps;
  for (const double seconds : moments) {
    const Glance before(witness, camera, seconds - kCompareStep);
    const Glance after(witness, camera, seconds + kCompareStep);
    std::optional<Vec3> least;
    for (const Side side : kSides) {
      const Sighting from = before.sighting(on(side, Point::LeftAnkle));
      const Sighting to = after.sighting(on(side, Point::LeftAnkle));
      const Vec3 ray = after.ray_to(to.place);
      const Vec3 step = (to.place - from.place - ray.dot(to.place - from.place) * ray) / 2;
      if (from.confidence > 0 && to.confidence > 0 && (!least || step.norm() < least->norm())) least = step;
    }
    if (least) steps.push_back(*least);
  }
  Vec3 usual;
  for (int axis = 0; axis < 3; ++axis)
    usual[axis] = median(sampled(size_of(steps), [&](int at) { return steps[at][axis]; }));
  return usual.norm() * static_cast<float>(steps.size());
}

/// For each moment: 1 where two witnesses agree, -1 where they do not, and 0 where either sees nobody.
std::vector<float> accord_of(const Witness& one, const Witness& other, const std::vector<Camera>& cameras,
                             const std::vector<double>& moments, float residual) {
  std::vector<float> accord;
  for (const double seconds : moments) {
    const std::optional<Gap> gap =
        gap_between({one, cameras[one.camera], seconds}, {other, cameras[other.camera], seconds});
    accord.push_back(!gap ? 0.0F : gap->rays < residual && gap->apart.norm() < kElsewhere ? 1.0F : -1.0F);
  }
  std::vector<float> usual = accord;
  blur(usual, kAstrayReach);
  for (std::size_t at = 0; at < accord.size(); ++at) accord[at] = std::copysign(accord[at], usual[at]);
  for (const Span span : spans_where(size_of(accord), [&](int at) { return accord[at] > 0; })) {
    const bool is_enclosed =
        span.begin > 0 && span.end < size_of(accord) && accord[span.begin - 1] < 0 && accord[span.end] < 0;
    if (is_enclosed && span.length() < kChanceMoments)
      std::fill_n(accord.begin() + span.begin, span.length(), -1.0F);
  }
  return accord;
}

}  // namespace

Agreement agreement_of(const Witness& first, const Witness& other, const std::vector<Camera>& cameras) {
  std::vector<double> shared;
  std::vector<float> angles;
  std::vector<float> residuals;
  std::vector<Vec3> shifts;
  Vec3 normals = Vec3::Zero();
  std::vector<float> turns;
  Mat3 products = Mat3::Zero();
  for (const double seconds : moments_of(first)) {
    const Glance a(first, cameras[first.camera], seconds);
    const Glance b(other, cameras[other.camera], seconds);
    const std::optional<Gap> gap = gap_between(a, b);
    if (!gap) continue;
    shared.push_back(seconds);
    angles.push_back(angle_between(a.sight, b.sight));
    residuals.push_back(gap->rays);
    shifts.push_back(gap->apart);
    normals += a.sight.cross(b.sight);
    for (const Edge& edge : kEdges) {
      products += weight_of(a.weights, edge) * weight_of(b.weights, edge) * along(a.joints, edge) *
                  along(b.joints, edge).transpose();
    }
    if (size_of(angles) % kTurnMoments == 0)
      turns.push_back(angle_of(Alignment(std::exchange(products, Mat3::Zero())).turn));
  }
  const auto seconds = static_cast<float>(size_of(angles) * kCompareStep);
  blur(shifts, kApartReach);
  std::vector<float> aparts = sampled(size_of(shifts), [&](int at) { return shifts[at].norm(); });
  return {seconds,
          median(std::move(angles)),
          unit_or(normals, Vec3::UnitY()),
          median(std::move(residuals)),
          percentile(std::move(aparts), kWorstQuarter),
          std::max(drift_of(first, cameras[first.camera], shared),
                   drift_of(other, cameras[other.camera], shared)),
          percentile(std::move(turns), kWorstQuarter)};
}

void mark_astray(Subject& subject, const std::vector<Camera>& cameras, float residual) {
  std::vector<Witness>& witnesses = subject.witnesses;
  const std::vector<double> moments = moments_of(witnesses.front());
  struct Standing {
    bool is_backed = false;
    bool is_contradicted = false;
    bool yields = false;  ///< An earlier witness contradicts it.
  };
  Grid<Standing> standings(size_of(moments), size_of(witnesses), {});
  for (int one = 0; one < size_of(witnesses); ++one) {
    for (int other = one + 1; other < size_of(witnesses); ++other) {
      const std::vector<float> accord =
          accord_of(witnesses[one], witnesses[other], cameras, moments, residual);
      for (int at = 0; at < size_of(moments); ++at) {
        for (const int index : {one, other}) {
          standings(at, index).is_backed |= accord[at] > 0;
          standings(at, index).is_contradicted |= accord[at] < 0;
        }
        standings(at, other).yields |= accord[at] < 0;
      }
    }
  }
  for (int index = 0; index < size_of(witnesses); ++index) {
    const auto is_astray = [&](int at) {
      const Standing& own = standings(at, index);
      return own.is_contradicted && !own.is_backed &&
             (own.yields || std::ranges::any_of(standings.row(at), &Standing::is_backed));
    };
    for (const Span span : spans_where(size_of(moments), is_astray))
      witnesses[index].astray.emplace_back(moments[span.begin] - kCompareStep / 2,
                                           moments[span.end - 1] + kCompareStep / 2);
  }
}

}  // namespace posebake::fuse
