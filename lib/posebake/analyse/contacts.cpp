#include "posebake/analyse/contacts.hpp"

#include <numeric>

#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/supports.hpp"

namespace posebake {
namespace {

/// A distance or a speed: what it is for a typical adult without noise, and what each metre of noise adds.
struct Allowance {
  float base;
  float per_noise;

  Vec3 of(const Calibration& body, const Vec3& noise) const {
    return base * body.scale + per_noise * noise.array();
  }
};

/// Metres above the ground at which a part bears half as much weight as one on it.
constexpr Allowance kBearingHeight{0.008F, 2.5F};
/// Metres above the ground up to which a foot on tiptoe, or another part, may still touch it.
constexpr float kTiptoe = 0.11F;
constexpr Allowance kTouching{0.02F, 2.5F};
/// Metres above the ground up to which a part lies flat on it.
constexpr Allowance kFlat{0.004F, 2};
/// Metres of the lowest part above a flat floor, from a body in the air to one on it.
constexpr Ramp kOnFloor{0.14F, 0.05F};
/// In m/s, the speed at which a foothold counts for a quarter.
constexpr Allowance kFootholdSpeed{0.15F, 8};
/// How fast (m/s) and how far (m) a part in a contact may seem to move.
constexpr Allowance kCreep{0.08F, 22};
constexpr Allowance kStray{0.004F, 3.5F};
/// Depth that was pieced together from the feet is a poor witness against them, by this factor.
constexpr float kGuessedDepthNoise = 3;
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
/// Metres. Seen from the hips, a standing foot follows a curve about as wide as the leg is long, and a pedal
/// a tight one.
constexpr float kWidestPedal = 0.5F;
/// By the share of frames in which the lower foot follows such a tight curve. In a run it does in up to half.
constexpr Ramp kCarrying{0.62F, 0.5F};
/// By a foot's upward acceleration against the hips, in g. Were it standing, the body would be falling that
/// fast.
constexpr Ramp kLoaded{1, 0.5F};
/// In m/s and in seconds. That radius tells nothing of slower feet, and is averaged over this reach.
constexpr float kLeastPedalSpeed = 0.3F;
constexpr float kPedalReach = 1;

/// How surely the lower foot carries the body in each frame, and does not go round on a pedal.
std::vector<float> carrying(const Performer& performer) {
  const PointTracks& points = performer.points;
  const float scale = performer.calibration.scale;
  std::vector<float> shares(points.frames(), 0);
  std::vector<float> load(points.frames(), 1);
  for (int t = 1; t + 1 < points.frames(); ++t) {
    const Point ankle = points.across(t, Point::LeftAnkle).y() < 0 ? Point::LeftAnkle : Point::RightAnkle;
    const auto at = [&](int frame) -> Vec3 {
      return (points.at(frame, ankle) - points.middle(frame, Point::LeftHip)) / scale;
    };
    const float squared_speed =
        (at(t + 1) - at(t - 1)).squaredNorm() / 4 + square(kLeastPedalSpeed / performer.fps());
    const float upwards = (at(t - 1) - 2 * at(t) + at(t + 1)).y();
    shares[t] = upwards * kWidestPedal > squared_speed ? 1 : 0;
    load[t] = kLoaded(upwards * square(performer.fps()) / kGravity);
  }
  // The mean stands in at both ends, where the blur has no frames beyond.
  shares.front() = shares.back() =
      std::accumulate(shares.begin(), shares.end(), 0.0F) / static_cast<float>(shares.size());
  blur(shares, kPedalReach * performer.fps());
  for (int t = 0; t < points.frames(); ++t) load[t] *= kCarrying(shares[t]);
  return load;
}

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
  Vec3 noise = resting_noise(body, support.point);
  if (body.traits.travel == Travel::NoDepth) noise.z() *= kGuessedDepthNoise;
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
        tolerance * kStray.of(body, noise).cwiseMin(kSureDepthStray * body.scale),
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

std::vector<Foothold> find_footholds(const Performer& performer) {
  constexpr float kNegligible = 1e-4F;
  const PointTracks& points = performer.points;
  const Calibration& body = performer.calibration;
  const Vec3 noise = resting_noise(body, Point::LeftAnkle);
  const Vec3 known(body.traits.travel == Travel::NoDepth ? 1 : 0, 1, 0);
  const float bearing = kBearingHeight.of(body, noise).y();
  const float slow = kFootholdSpeed.of(body, noise).y() / performer.fps();
  const std::vector<float> lowest = clearance(performer);
  const std::vector<float> carries = carrying(performer);
  const std::vector<Support> supports = supports_of(performer);
  std::vector<Foothold> footholds;
  for (const Span shot : performer.shots()) {
    for (int frame = shot.begin + 1; frame < shot.end; ++frame) {
      const float ground = (lowest[frame] + lowest[frame - 1]) / 2;
      const float down = body.has_steps ? 1 : kOnFloor(ground / body.scale);
      for (const Support& support : supports) {
        const Vec3& at = points.at(frame, support.point);
        const Vec3 step = at - points.at(frame - 1, support.point);
        const float lift = (at.y() - step.y() / 2 - support.height - ground) / bearing;
        const float weight = down * robust_weight(square(lift), 1) *
                             (support.is_foot() ? std::min(carries[frame - 1], carries[frame]) : 1);
        if (weight > kNegligible)
          footholds.push_back(
              {frame, support.point, weight * square(robust_weight(step.cwiseProduct(known).norm(), slow))});
      }
    }
  }
  return footholds;
}

Contacts find_contacts(const Performer& performer, float tolerance, int margin) {
  const std::vector<float> lowest = clearance(performer);
  Contacts contacts;
  for (const Support& support : supports_of(performer)) {
    if (support.part != Bone::Head) add_contacts(performer, support, lowest, tolerance, margin, contacts);
  }
  return contacts;
}

}  // namespace posebake
