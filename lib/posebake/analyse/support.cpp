#include "posebake/analyse/support.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"

namespace posebake {
namespace {

/// By the metres from the feet to the centre of mass. Hips that are still so far off sit on something.
constexpr Ramp kOffBalance{0.2F, 0.3F};
/// Metres. An estimator's slow error lets a standing part wander, by up to this much beside its noise.
constexpr float kMostWander = 0.006F;
/// Metres of noise that are allowed in the depth of a foot that has stood for a second.
constexpr float kStandingDepthNoise = 0.012F;

}  // namespace

Vec3 resting_noise(const Performer& performer, Point point) {
  return performer.error.spread(point).array() +
         std::min(performer.error.slow, kMostWander * performer.calibration.scale);
}

std::vector<Vec3> resting_noises(const Performer& performer, const Support& support) {
  const Vec3 noise = resting_noise(performer, support.point);
  const float extra = kStandingDepthNoise * performer.calibration.scale - noise.z();
  std::vector<Vec3> noises(performer.frames(), noise);
  if (!support.is_foot() || extra <= 0) return noises;
  const float slow = kSliding.of(performer, noise).y() / performer.fps();
  std::vector<float> still(performer.frames(), 1);
  for (int frame = 1; frame < performer.frames(); ++frame) {
    const Vec3 step = performer.in_room(frame, support.point) - performer.in_room(frame - 1, support.point);
    still[frame] = ease(slow, slow / 2, step.head<2>().norm());
  }
  still = without_peaks(std::move(still), performer.points.frames_in(1) / 2);
  for (int frame = 0; frame < performer.frames(); ++frame) noises[frame].z() += still[frame] * extra;
  return noises;
}

SupportWeights find_support(const Performer& performer, float tolerance, const Vec3& up) {
  const Calibration& body = performer.calibration;
  const Path& path = performer.path;
  const std::vector<Support> supports = supports_of(performer);
  const std::vector<float> lowest = clearance(performer, up);
  const bool has_flat_floor = body.has_floor && !body.has_steps;
  SupportWeights weights(performer.frames(), size_of(supports), 0);
  parallel_for(size_of(supports), [&](int index) {
    const Support& support = supports[index];
    const std::vector<Vec3> noises = resting_noises(performer, support);
    const float bearing = kBearingHeight.of(performer, noises.front()).y();
    const Vec3 to_speed = performer.fps() / tolerance * path.known.cwiseAbs2();
    // On stairs a foot comes to rest before it is the lowest.
    const float under = support.height + (!support.is_foot() ? 0
                                          : body.has_steps   ? std::numeric_limits<float>::max()
                                                             : kRaisedHeel * body.scale);
    const bool may_sit = on(Side::Left, support.point) == Point::LeftHip && path.known == Vec3::Ones();
    const std::vector<Vec3>& track = performer.points.track(support.point);
    each_frame({1, size_of(track)}, [&](int frame) {
      const Vec3 place = track[frame] + path.origin[frame];
      const float lift = std::max(0.0F, up.dot(place) - lowest[frame] - under) / bearing;
      float low = ease(2, 0, lift);
      if (low == 0 && !may_sit) return;
      if (has_flat_floor) low *= kOnFloor(lowest[frame] / body.scale);
      if (may_sit) {
        const Vec3 overhang =
            centre_of_mass(performer.points, frame) - performer.points.middle(frame, Point::LeftAnkle);
        low = std::max(low, kOffBalance(ground_length(overhang) / body.scale));
      }
      const Vec3 step = place - track[frame - 1] - path.origin[frame - 1];
      weights(frame, index) =
          low /
          square(
              1 +
              step.cwiseProduct(to_speed).cwiseQuotient(kSliding.of(performer, noises[frame])).squaredNorm());
    });
    // A shot's first frame has no step of its own.
    for (const Span shot : performer.shots())
      weights(shot.begin, index) = weights(std::min(shot.begin + 1, shot.end - 1), index);
  });
  return weights;
}

}  // namespace posebake
