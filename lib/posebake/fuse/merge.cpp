#include "posebake/fuse/merge.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/fit/curve_fit.hpp"
#include "posebake/fuse/trajectory.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake::fuse {
namespace {

/// The path counts as known if the views fix it in this share of the frames. In the others a first view with
/// rays still knows it roughly, and any other view hardly at all.
constexpr float kLeastFixedWithRays = 0.6F;
constexpr float kLeastFixed = 0.95F;
/// Metres and radians. A view that is so far from the others' mean keeps half of its weight.
constexpr float kStrayPoint = 0.04F;
constexpr float kStrayTurn = radians(45);

/// The fit holds the bones' lengths, by which the clean-up measures the slow error. That is really about this
/// many times as large.
constexpr float kHiddenSlowError = 2;

/// What the views make of the frames.
struct Coverage {
  Span numbers;              ///< From the first frame that any view sees to the last.
  std::vector<Vec3> places;  ///< Of the body's centre, as the views that tell it have it.
  std::vector<Vec3> first_hips;
  float shared = 0;  ///< The shares of the frames seen in which several views see the body,
  float fixed = 0;   ///< and in which they fix its place.
};

/// A straight line leads across each gap.
std::vector<Vec3> bridged(const std::vector<std::optional<Vec3>>& places, Span kept) {
  std::vector<Vec3> whole;
  for (int frame = kept.begin; frame < kept.end; ++frame)
    whole.push_back(places[frame].value_or(Vec3::Zero()));
  for (const Span gap : spans_where(kept.length(), [&](int frame) { return !places[kept.begin + frame]; })) {
    if (gap.length() == kept.length()) break;
    const Vec3 from = whole[gap.begin > 0 ? gap.begin - 1 : gap.end];
    const Vec3 to = gap.end < kept.length() ? whole[gap.end] : from;
    for (int frame = gap.begin; frame < gap.end; ++frame)
      whole[frame] =
          mix(from, to, static_cast<float>(frame + 1 - gap.begin) / static_cast<float>(gap.length() + 1));
  }
  return whole;
}

Coverage coverage_of(const Subject& subject, const std::vector<Camera>& cameras, Span numbers) {
  const double fps = subject.witnesses.front().seen->points.fps;
  std::vector<std::optional<Vec3>> places(numbers.length());
  std::vector<std::optional<Vec3>> first_hips(numbers.length());
  Span kept{numbers.length(), 0};
  Vec3 counts = Vec3::Zero();  // Of the frames that are seen, shared and fixed.
  for (int frame = 0; frame < numbers.length(); ++frame) {
    const Glances glances = glances_at(subject, cameras, (numbers.begin + frame) / fps);
    if (glances.empty()) continue;
    kept = {std::min(kept.begin, frame), frame + 1};
    int fixing = 0;
    for (const auto& [witness, glance] : glances) {
      if (witness == 0 && weight_of(glance.weights, kEdges[kHipsEdge]) > 0)
        first_hips[frame] = hips_of(glance.joints);
      if (glance.reach == Reach::Pose) continue;
      fixing += glance.reach == Reach::Room ? 2 : 1;
      places[frame] = places[frame].value_or(glance.centre);
    }
    counts += Vec3(1, glances.size() > 1 ? 1 : 0, fixing > 1 ? 1 : 0);
  }
  if (kept.length() <= 0) return {};
  return {{numbers.begin + kept.begin, numbers.begin + kept.end},
          bridged(places, kept),
          bridged(first_hips, kept),
          counts[1] / counts[0],
          counts[2] / counts[0]};
}

/// The two joints midway between which a point hangs.
std::pair<int, int> anchors_of(Point point) {
  const auto joint = [](Point wanted) {
    return static_cast<int>(std::ranges::find(kJointPoints, wanted) - kJointPoints.begin());
  };
  const Point left = on(Side::Left, point);
  if (left < Point::LeftShoulder) {
    const Point corner = left <= Point::Spine ? Point::LeftHip : Point::LeftShoulder;
    return {joint(corner), joint(on(Side::Right, corner))};
  }
  const Point end = left > Point::LeftAnkle                            ? Point::LeftAnkle
                    : left > Point::LeftWrist && left < Point::LeftHip ? Point::LeftWrist
                                                                       : left;
  const int own = joint(on(side_of(point).value_or(Side::Left), end));
  return {own, own};
}

/// A point of the head, the spine, a hand or a foot keeps the offset from its joint that the views agree on,
/// so what a view has wrong in that joint does not reach it.
Sighting fused_point(Point point, const Glances& glances, const Estimate& estimate) {
  const auto [left, right] = anchors_of(point);
  const Vec3 anchor = midpoint(estimate.joints[left], estimate.joints[right]);
  Sighting fused;
  std::array<std::pair<const Glance*, Sighting>, kMostViews> shown;
  int count = 0;
  for (const auto& [witness, glance] : glances) {
    const Sighting seen = glance.sighting(point);
    if (seen.confidence <= 0 || glance.weights[left] <= 0 || glance.weights[right] <= 0 ||
        count == kMostViews)
      continue;
    shown[count++] = {&glance, seen};
    fused.confidence = std::max(fused.confidence, seen.confidence);
  }
  const bool is_joint = point == kJointPoints[left];
  for (int round = 0; round < std::min(count, 3) && !is_joint; ++round) {
    Mat3 precision = Mat3::Zero();
    Vec3 gradient = Vec3::Zero();
    for (const auto& [glance, seen] : std::span(shown).first(count)) {
      const Term term =
          offset_term(*glance, midpoint(glance->joints[left], glance->joints[right]), seen, fused.place);
      const float weight = term.weight * (round == 0 ? 1 : robust_weight(term.miss.norm(), kStrayPoint));
      precision += weight * term.axes;
      gradient += weight * term.miss;
    }
    fused.place -= (precision / precision.trace()).inverse() * (gradient / precision.trace());
  }
  fused.place += anchor;
  return fused;
}

void fuse_orientations(const Glances& glances, int frame, Observations& fused) {
  Orientations& orientations = fused.orientations;
  for (const Bone bone : std::span(kAllBones).first(orientations.turn.count())) {
    Quat& mean = orientations.turn(frame, bone);
    float sum = 0;
    for (const auto& [witness, glance] : glances) {
      const auto [turn, given] = glance.orientation(bone);
      if (given <= 0) continue;
      const float weight = sum > 0 ? given * robust_weight(angle_between(mean, turn), kStrayTurn) : given;
      sum += weight;
      mean = blend(mean, turn, weight / sum);
      orientations.weight(frame, bone) = std::max(orientations.weight(frame, bone), given);
    }
  }
}

/// Rotations that come with a skeleton are the result as they stand, so they have to follow the fused joints.
void aim_limbs(int frame, Observations& fused) {
  const auto aim = [&](Bone bone, Bone next, Point from, Point to) {
    Quat& turn = fused.orientations.turn(frame, bone);
    if (fused.points.is_seen(frame, from) && fused.points.is_seen(frame, to))
      turn = aimed(turn, unit_or(fused.skeleton->offset[next], Vec3::UnitY()),
                   fused.points.at(frame, to) - fused.points.at(frame, from));
  };
  for (const Limb& limb : kLimbs) {
    aim(limb.upper(), limb.lower(), limb.root(), limb.joint());
    aim(limb.lower(), limb.extremity(), limb.joint(), limb.end());
  }
}

/// With the first view's points and the bones that any view orients, none of which is seen yet.
Observations blank_like(const Subject& subject, Span numbers) {
  const Observations& first = *subject.witnesses.front().seen;
  const int frames = numbers.length();
  const int columns = size_of(first.points.list());
  Observations blank{
      .person = first.person,
      .points = {first.points.list(),
                 {frames, columns, Vec3::Zero()},
                 {frames, columns, 0},
                 first.points.fps},
      .path = {std::vector<Vec3>(frames, Vec3::Zero()), first.path.known, first.path.is_levelled},
      .skeleton = first.skeleton,
      .tracker = first.tracker,
      .error = {.noise = first.error.noise, .slow = first.error.slow}};
  blank.points.timeline.first = numbers.begin;
  int bones = first.orientations.turn.count();
  for (const Witness& witness : subject.witnesses) {
    if (!first.skeleton) bones = std::max(bones, witness.seen->orientations.turn.count());
  }
  if (bones > 0) blank.orientations = {{frames, bones, Quat::Identity()}, {frames, bones, 0}};
  return blank;
}

/// The points are in the room so far. Where the views do not fix the path, it is kept as the first view keeps
/// it.
void settle_path(const Coverage& coverage, const std::vector<Estimate>& estimates, Reach first,
                 Observations& fused) {
  if (first == Reach::Room || coverage.fixed >= (first == Reach::Rays ? kLeastFixedWithRays : kLeastFixed)) {
    fused.path.known = Vec3::Ones();
    fused.path.is_levelled &= first == Reach::Room;
    return;
  }
  if (first == Reach::Rays) fused.error.sight.clear();
  for (int frame = 0; frame < size_of(estimates); ++frame) {
    const Vec3 hips = hips_of(estimates[frame].joints);
    fused.points.shift(frame, first == Reach::Rays ? Vec3(-hips) : Vec3(coverage.first_hips[frame] - hips));
    if (first != Reach::Rays) continue;
    fused.path.origin[frame] = hips;
    fused.error.sight.push_back(
        shortest_turn(Vec3::UnitZ(), unit_or(-hips, Vec3::UnitZ())).toRotationMatrix());
  }
}

/// The metres by which the limb bones usually miss their lengths.
float length_error(const PointTracks& points) {
  std::vector<float> misses;
  for (const Limb& limb : kLimbs) {
    for (const Link link : {Link{limb.root(), limb.joint()}, Link{limb.joint(), limb.end()}}) {
      if (!points.has(link.parent) || !points.has(link.child)) continue;
      const float usual = median_distance(points, link.parent, link.child);
      for (int frame = 0; frame < points.frames(); frame += sampling_step(points.frames())) {
        if (points.is_seen(frame, link.parent) && points.is_seen(frame, link.child))
          misses.push_back(
              std::abs((points.at(frame, link.child) - points.at(frame, link.parent)).norm() - usual));
      }
    }
  }
  return median(std::move(misses));
}

}  // namespace

std::optional<Observations> merge(const Subject& subject, const std::vector<Camera>& cameras, Span numbers) {
  const Coverage coverage = coverage_of(subject, cameras, numbers);
  if (coverage.places.empty()) return std::nullopt;
  const std::vector<Estimate> estimates = fit_trajectory(subject, cameras, coverage.numbers, coverage.places);
  Observations fused = blank_like(subject, coverage.numbers);
  PointTracks& points = fused.points;
  parallel_frames(points.frames(), [&](int frame) {
    const Glances glances = glances_at(subject, cameras, seconds_of(fused, frame));
    for (const Point point : points.list()) {
      const Sighting seen = fused_point(point, glances, estimates[frame]);
      points.at(frame, point) = seen.place;
      points.confidence_at(frame, point) = seen.confidence;
    }
    fuse_orientations(glances, frame, fused);
    if (fused.skeleton && !fused.orientations.empty()) aim_limbs(frame, fused);
  });
  settle_path(coverage, estimates, reach_of(*subject.witnesses.front().seen), fused);
  // Where another view sees it, depth is no worse than the other axes, and no likelier pose can improve on
  // it.
  TrackerModel& tracker = fused.tracker;
  tracker.depth_factor = mix(tracker.depth_factor, 1, coverage.shared);
  tracker.most_pose_error *= 1 - coverage.shared;
  tracker.noise_per_slow_error *= mix(1, kHiddenSlowError, coverage.shared);
  // Where the feet have to give the path, they must not be taken for more exact than the first view has them.
  if (fused.path.known != Vec3::Ones())
    fused.error.slow = std::max(fused.error.slow, length_error(subject.witnesses.front().seen->points));
  return fused;
}

}  // namespace posebake::fuse
