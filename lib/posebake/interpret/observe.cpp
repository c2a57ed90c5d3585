#include "posebake/interpret/observe.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// Legs that a depth camera tracks in under this share of the frames in which it tracks the trunk are out of
/// view.
constexpr double kLeastLegShare = 0.1;
/// Seconds. A limb that is hidden for less is still tracked from the frames around.
constexpr float kLongestGuess = 0.7F;
/// A point with less than this share of the trunk's confidence is more likely hidden than not.
constexpr float kInView = 0.5F;

/// A depth camera makes up legs that are out of view, and marks them as inferred.
void forget_made_up_legs(Observations& seen) {
  PointTracks& points = seen.points;
  const auto tracked_frames = [&](Point left) {
    return total_length(spans_where(points.frames(), [&](int frame) {
      return std::max(points.confidence_at(frame, left), points.confidence_at(frame, on(Side::Right, left))) >
             kInferred;
    }));
  };
  if (!points.has(Point::LeftAnkle) || !points.has(Point::RightAnkle) ||
      tracked_frames(Point::LeftAnkle) >= kLeastLegShare * tracked_frames(Point::LeftShoulder))
    return;
  for (const Point point : branches(points, {Point::LeftKnee, Point::RightKnee}))
    std::ranges::fill(points.confidence[points.column(point)], 0.0F);
  for (const Side side : kSides) {
    for (const Bone bone : {Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot}) {
      if (!seen.orientations.empty()) std::ranges::fill(seen.orientations.weight[on(side, bone)], 0.0F);
    }
  }
}

/// Forgets `point` in the long stretches in which it `is_guess`.
template <class IsGuess>
void forget_stretches(PointTracks& points, Point point, const IsGuess& is_guess) {
  for (const Span span : spans_where(points.frames(), is_guess)) {
    if (span.length() >= std::min(points.frames(), points.frames_in(kLongestGuess)))
      std::fill_n(points.confidence[points.column(point)].begin() + span.begin, span.length(), 0.0F);
  }
}

/// An estimator makes up the parts of limbs that are outside the picture, and gives them next to no
/// confidence. It gives a little more to a knee or an elbow just outside, beyond which it sees nothing.
void forget_guessed_limbs(PointTracks& points) {
  const float trunk = percentile(
      sampled(points.frames(), [&](int frame) { return points.confidence_at(frame, Point::LeftShoulder); }),
      0.9F);
  for (const Limb& limb : kLimbs) {
    for (const Point point : branches(points, {limb.joint()}))
      forget_stretches(points, point,
                       [&](int frame) { return points.confidence_at(frame, point) < kGuessed * trunk; });
    if (!points.has(limb.joint()) || !points.has(limb.end())) continue;
    forget_stretches(points, limb.joint(), [&](int frame) {
      return !points.is_seen(frame, limb.end()) &&
             points.confidence_at(frame, limb.joint()) < kInView * trunk;
    });
  }
}

/// One camera knows the body's distance far less well than its pose, so the points count from the hips. Their
/// depth lies along the ray to those.
void centre_on_rays(Observations& seen) {
  PointTracks& points = seen.points;
  std::vector<Vec3>& path = seen.path.origin;
  for (int frame = 0; frame < points.frames(); ++frame) path[frame] = points.middle(frame, Point::LeftHip);
  points.transform([&](int frame, const Vec3& point) -> Vec3 { return point - path[frame]; });
  seen.error.sight.clear();
  for (const Vec3& hips : path)
    seen.error.sight.push_back(
        shortest_turn(Vec3::UnitZ(), unit_or(-hips, Vec3::UnitZ())).toRotationMatrix());
}

template <class T>
Channels<T> by_channel(const Grid<T>& rows) {
  Channels<T> channels{Grid<T>(rows.columns())};
  for (std::vector<T>& channel : channels) channel.resize(rows.rows());
  parallel_blocks(rows.rows(), [&](Span block) {
    for (int column = 0; column < rows.columns(); ++column) {
      for (int row = block.begin; row < block.end; ++row) channels(row, column) = rows(row, column);
    }
  });
  return channels;
}

Vec3 known_axes(const SourceTraits& traits) {
  // Sure feet are believed over rays for 0.3 s across the picture and for 3 s in depth, and a camera that
  // zooms or tilts moves the floor four times as fast as it drifts under any other source.
  if (traits.on_rays) return {0.77F, 0.25F, 0.25F};
  return {traits.travel == Travel::None ? 0.0F : 1.0F, traits.knows_height ? 1.0F : 0.0F,
          traits.travel == Travel::Full ? 1.0F : 0.0F};
}

}  // namespace

Observations observe(Samples samples, const Recording& recording) {
  Channels<Vec3> positions = by_channel(std::exchange(samples.position, {}));
  Channels<float> confidences = by_channel(std::exchange(samples.confidence, {}));
  const int frames = positions.frames();
  Observations seen{.points = {recording.points, std::move(positions), std::move(confidences), recording.fps},
                    .path = {std::vector<Vec3>(frames, Vec3::Zero()), known_axes(recording.traits),
                             recording.traits.levelled},
                    .orientations = std::move(samples.orientations),
                    .tracker = recording.tracker};
  seen.error.noise.fill(Vec3::Constant(recording.tracker.least_shake));
  seen.error.slow = recording.tracker.least_slow_error;
  recording.traits.depth_camera ? forget_made_up_legs(seen) : forget_guessed_limbs(seen.points);
  if (recording.traits.on_rays) centre_on_rays(seen);
  return seen;
}

}  // namespace posebake
