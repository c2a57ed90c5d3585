#include "posebake/analyse/contacts.hpp"

#include "posebake/analyse/allowance.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

/// Metres above the ground up to which a foot on tiptoe, or another part, may still touch it.
constexpr float kTiptoe = 0.11F;
constexpr Allowance kTouching{0.02F, 2.5F};
/// Metres above the ground up to which a part lies flat on it.
constexpr Allowance kFlat{0.004F, 2};
/// How fast (m/s) and how far (m) a part in a contact may seem to move.
constexpr Allowance kCreep{0.08F, 22};
constexpr Allowance kStray{0.004F, 3.5F};
/// Depth that was pieced together from the feet is a poor witness against them, by this factor.
constexpr float kGuessedDepthNoise = 3;
/// An estimator's slow error lets a standing foot wander, so up to this many metres of it add to the noise.
constexpr float kMostWander = 0.006F;
/// On rays, the distance's error moves the feet too.
constexpr float kMostWanderOnRays = 0.012F;
/// This many times the slow error add to the most that a part may stray.
constexpr float kStrayPerSlowError = 8;
/// Seconds: the shortest contact on the floor, and above it, where the top of a jump is still for a moment
/// too.
constexpr float kShortestContact = 0.1F;
constexpr float kShortestRaisedContact = 0.25F;
/// A part that the camera sees at rest for this many seconds rests, even if its depth strays by this many
/// metres.
constexpr float kSureContact = 1;
constexpr float kSureDepthStray = 0.08F;
/// Metres. Hips that are still while the centre of mass is this far from the feet sit on something.
constexpr float kOffBalance = 0.25F;
/// Finds where one part stays in one place.
struct Stillness {
  /// The squared speed at a frame along `axes`, where 1 is the most that a contact shows.
  float speed(int frame, const Vec3& axes) const {
    const int before = std::max(shot.begin, frame - 1);
    const int after = std::min(shot.end - 1, frame + 1);
    return ((track[after] - track[before]) / static_cast<float>(std::max(1, after - before)))
        .cwiseQuotient(creep)
        .cwiseProduct(axes)
        .squaredNorm();
  }

  bool stays(Span run, const Vec3& within) const {
    const Vec3 place = mean_of(track, run);
    return spans_where(
               run, [&](int frame) { return (track[frame] - place).cwiseQuotient(within).squaredNorm() > 1; })
        .empty();
  }

  /// Accepts a slow run if it stays in one place. If not, the part shifted, and the run is cut where it moves
  /// fastest.
  void settle(Span run, int depth, std::vector<Span>& found) const {
    constexpr int kDeep =
        16;  // From here on only the middle half may be cut, which bounds the work for a long glide.
    if (run.length() < shortest) return;
    if (stays(run, stray)) return found.push_back(run);
    const int margin = depth > kDeep ? run.length() / 4 : 0;
    int fastest = run.begin + margin;
    for (int frame = fastest; frame < run.end - margin; ++frame) {
      if (speed(frame, Vec3::Ones()) > speed(fastest, Vec3::Ones())) fastest = frame;
    }
    const int gap = fastest > run.begin && fastest < run.end - 1 ? shortest / 2 : 0;
    settle({run.begin, fastest - gap}, depth + 1, found);
    settle({fastest + 1 + gap, run.end}, depth + 1, found);
  }

  std::vector<Span> find(const std::vector<bool>& may_rest, int sure_frames, float sure_depth) const {
    std::vector<Span> found;
    const Vec3 picture(1, 1, 0);
    for (const Span run :
         spans_where(shot, [&](int frame) { return may_rest[frame] && speed(frame, picture) < 1; })) {
      if (run.length() >= sure_frames && stays(run, stray.cwiseMax(Vec3(0, 0, sure_depth)))) {
        found.push_back(run);
        continue;
      }
      for (const Span part : spans_where(run, [&](int frame) { return speed(frame, Vec3::Ones()) < 1; }))
        settle(part, 0, found);
    }
    return found;
  }

  const std::vector<Vec3>& track;
  Span shot;
  Vec3 creep;  ///< Metres in a frame.
  Vec3 stray;
  int shortest;
};

void add_contacts(const Performer& performer, const Support& support, const std::vector<float>& lowest,
                  float tolerance, int margin, Contacts& contacts) {
  const PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  const float most_wander = body.traits.depth_camera ? 0
                            : body.traits.on_rays    ? kMostWanderOnRays
                                                     : kMostWander;
  Vec3 noise =
      resting_noise(body, support.point).array() + std::min(body.slow_error, most_wander * body.scale);
  if (body.traits.travel == Travel::NoDepth || body.traits.on_rays) noise.z() *= kGuessedDepthNoise;
  const float touching = support.is_foot() ? kTiptoe * body.scale : kTouching.of(body, noise).y();
  const auto height = [&](int frame) { return points.at(frame, support.point).y() - support.height; };
  const auto bears_weight = [&](int frame) {
    if (height(frame) - (body.has_steps ? lowest[frame] : 0) < touching) return true;
    return on(Side::Left, support.point) == Point::LeftHip &&
           ground_length(centre_of_mass(points, frame) - points.middle(frame, Point::LeftAnkle)) >
               kOffBalance * body.scale;
  };
  // On stairs a foot comes to rest before it is the lowest.
  std::vector<bool> may_rest(points.frames());
  for (int frame = 0; frame < points.frames(); ++frame)
    may_rest[frame] = (body.has_steps && support.is_foot()) || bears_weight(frame);
  if (std::ranges::find(may_rest, true) == may_rest.end()) return;
  std::vector<Vec3> track(points.frames());
  for (int frame = 0; frame < points.frames(); ++frame) track[frame] = points.at(frame, support.point);

  for (const Span shot : performer.shots()) {
    const Stillness stillness{
        track,
        {shot.begin + (shot.begin > 0 ? margin : 0), shot.end - (shot.end < points.frames() ? margin : 0)},
        tolerance / performer.fps() * kCreep.of(body, noise),
        tolerance * kStray.of(body, noise)
                        .cwiseMin(kSureDepthStray * body.scale + kStrayPerSlowError * body.slow_error),
        std::max(2, points.frames_in(kShortestContact))};
    for (const Span run :
         stillness.find(may_rest, points.frames_in(kSureContact), kSureDepthStray * body.scale)) {
      Contact contact{support.part, run, mean_of(track, run)};
      const float above = contact.place.y() - support.height;
      if (above < kFlat.of(body, noise).y()) contact.place.y() = support.height;
      if (above > touching) contact.ground = above;
      if (above <= touching || (run.length() >= points.frames_in(kShortestRaisedContact) &&
                                !spans_where(run, bears_weight).empty()))
        contacts.push_back(contact);
    }
  }
}

}  // namespace

Contacts find_contacts(const Performer& performer, float tolerance, int margin) {
  const std::vector<float> lowest = clearance(performer);
  const std::vector<Support> supports = supports_of(performer);
  return parallel_gather<Contact>(size_of(supports), [&](int index, Contacts& found) {
    if (supports[index].part != Bone::Head)
      add_contacts(performer, supports[index], lowest, tolerance, margin, found);
  });
}

}  // namespace posebake
