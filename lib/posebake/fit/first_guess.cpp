#include "posebake/fit/first_guess.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// A typical adult's limb bones, against the distance from hip to shoulder.
constexpr float kLegBonePerFlank = 0.83F;
constexpr float kArmBonePerFlank = 0.53F;
/// Legs that a depth camera tracks in under this share of the frames in which it tracks the trunk are out of
/// view.
constexpr double kLeastLegShare = 0.1;

/// Seconds. A limb that is hidden for less is still tracked from the frames around.
constexpr float kLongestGuess = 0.7F;

bool is_corner(Point point) { return std::ranges::find(kTrunkCorners, point) != kTrunkCorners.end(); }

/// By column. One pass over the take finds them all.
std::vector<std::vector<Span>> find_gaps(const PointTracks& points) {
  std::vector<std::vector<Span>> gaps(points.list().size());
  for (int frame = 0; frame < points.frames(); ++frame) {
    const auto row = points.confidence.row(frame);
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column] > 0) continue;
      if (gaps[column].empty() || gaps[column].back().end != frame) gaps[column].push_back({frame, frame});
      ++gaps[column].back().end;
    }
  }
  return gaps;
}

/// Turns and stretches evenly from `a` to `b`.
Vec3 swept(const Vec3& a, const Vec3& b, float t) {
  const Vec3 from = unit_or(a, Vec3::UnitY());
  return slerp(Quat::Identity(), shortest_turn(from, unit_or(b, from)), t) * from *
         mix(a.norm(), b.norm(), t);
}

/// The frames that a gap is bridged from. They are the same one at either end of the take.
Span edges_of(Span gap, int frames, const GapOptions& options) {
  const int before = gap.begin > 0 ? gap.begin - 1 : gap.end;
  return {before, gap.end < frames && options.enabled ? gap.end : before};
}

void bridge(PointTracks& points, Point point, std::optional<Point> anchor, bool with_trunk, Span gap,
            Span edges) {
  const auto origin = [&](int frame) { return anchor ? points.at(frame, *anchor) : Vec3::Zero(); };
  const auto axes = [&](int frame) { return with_trunk ? trunk_frame(points, frame) : Quat::Identity(); };
  const auto local = [&](int frame) -> Vec3 {
    return axes(frame).conjugate() * (points.at(frame, point) - origin(frame));
  };
  const Vec3 from = local(edges.begin);
  const Vec3 to = local(edges.end);
  for (int frame = gap.begin; frame < gap.end; ++frame) {
    const float t = edges.length() == 0
                        ? 0
                        : static_cast<float>(frame - edges.begin) / static_cast<float>(edges.length());
    points.at(frame, point) = origin(frame) + axes(frame) * (anchor ? swept(from, to, t) : mix(from, to, t));
  }
}

/// A point of the trunk that is seen all through `gap` and at its edges, for the root to follow.
std::optional<Point> guide(const PointTracks& points, Span gap) {
  const Span watched{std::max(0, gap.begin - 1), std::min(points.frames(), gap.end + 1)};
  for (const Point point : kTrunkCorners) {
    if (spans_where(watched, [&](int frame) { return points.confidence_at(frame, point) <= 0; }).empty())
      return point;
  }
  return std::nullopt;
}

/// A depth camera makes up legs that are out of view, and marks them as inferred.
bool has_made_up_legs(const Observations& seen) {
  const PointTracks& points = seen.points;
  const auto tracked_frames = [&](Point left) {
    return total_length(spans_where(points.frames(), [&](int frame) {
      return std::max(points.confidence_at(frame, left), points.confidence_at(frame, on(Side::Right, left))) >
             kInferred;
    }));
  };
  return seen.traits.depth_camera && points.has(Point::LeftAnkle) && points.has(Point::RightAnkle) &&
         tracked_frames(Point::LeftAnkle) < kLeastLegShare * tracked_frames(Point::LeftShoulder);
}

void forget_legs(Performer& performer) {
  for (const Point point : branches(performer.points, {Point::LeftKnee, Point::RightKnee})) {
    for (int frame = 0; frame < performer.frames(); ++frame) performer.points.confidence_at(frame, point) = 0;
  }
  for (int frame = 0; frame < performer.orientations.weight.rows(); ++frame) {
    for (const Side side : kSides) {
      for (const Bone bone : {Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot})
        performer.orientations.weight(frame, on(side, bone)) = 0;
    }
  }
}

/// An estimator makes up the parts of limbs that are outside the picture, and gives them next to no
/// confidence.
void forget_guesses(PointTracks& points) {
  const float trunk = percentile(
      sampled(points.frames(), [&](int frame) { return points.confidence_at(frame, Point::LeftShoulder); }),
      0.9F);
  for (const Point point :
       branches(points, {Point::LeftKnee, Point::RightKnee, Point::LeftElbow, Point::RightElbow})) {
    for (const Span span : spans_where(points.frames(), [&](int frame) {
           return points.confidence_at(frame, point) < kGuessed * trunk;
         })) {
      if (span.length() < std::min(points.frames(), points.frames_in(kLongestGuess))) continue;
      for (int frame = span.begin; frame < span.end; ++frame) points.confidence_at(frame, point) = 0;
    }
  }
}

/// Drops the points that are never seen, except those of limbs, which it returns.
PerPoint<bool> settle_points(PointTracks& points, Notes& notes) {
  const auto is_seen = [&](Point point) { return has_been_seen(points, point); };
  for (const Point point : kTrunkCorners) {
    if (!is_seen(point))
      fail("{} is missing in every frame; both hips and both shoulders are needed", name_of(point));
  }
  std::vector<Point> kept = points.list();
  std::erase_if(kept, [&](Point point) { return !is_seen(point); });
  auto unseen = PerPoint<bool>::filled(false);
  std::vector<std::string> names;
  for (const Limb& limb : kLimbs) {
    for (const Point point : {limb.joint(), limb.end()}) {
      if (is_seen(point)) continue;
      unseen[point] = true;
      kept.push_back(point);
      names.push_back(name_of(point));
    }
  }
  if (kept != points.list()) points = points.selected(kept);
  if (!names.empty()) {
    const bool legless = unseen[Point::LeftAnkle] && unseen[Point::RightAnkle];
    notes.push_back(warning(
        "gaps", legless ? "no_legs" : "unseen_limbs",
        fmt::format("{} (never seen: {})",
                    legless ? "no legs are in view, so the figure stands" : "a limb takes a likely pose",
                    joined(names)),
        size_of(names)));
  }
  return unseen;
}

void report(const PointTracks& points, const PerPoint<bool>& unseen, Notes& notes) {
  const auto watched =
      static_cast<int>(std::ranges::count_if(points.list(), [&](Point point) { return !unseen[point]; }));
  std::vector<int> missing(points.frames());
  int lost = 0;
  for (int frame = 0; frame < points.frames(); ++frame) {
    missing[frame] = watched - static_cast<int>(std::ranges::count_if(points.confidence.row(frame),
                                                                      [](float c) { return c > 0; }));
    lost += missing[frame] < watched ? missing[frame] : 0;
  }
  const std::vector<Span> whole =
      spans_where(points.frames(), [&](int frame) { return missing[frame] == watched; });
  if (const int count = total_length(whole); count > 0) {
    notes.push_back({"gaps", "missing_frames", counted(count, "missing frame") + " bridged", count, whole});
  }
  if (lost > 0) {
    notes.push_back({"gaps", "missing_points", counted(lost, "missing point") + " bridged", lost,
                     spans_where(points.frames(),
                                 [&](int frame) { return missing[frame] > 0 && missing[frame] < watched; })});
    for (const Point point : points.list()) {
      for (const Span span : notes.back().frames) {
        notes.back().add_spots(point, spans_where(span, [&](int frame) {
                                 return !unseen[point] && !points.is_seen(frame, point);
                               }));
      }
    }
  }
}

}  // namespace

void bridge_gaps(PointTracks& points, const GapOptions& options) {
  const std::vector<std::vector<Span>> gaps = find_gaps(points);
  const Point root = root_point(points);
  const auto bridge_all = [&](Point point, const auto& anchor, bool with_trunk) {
    for (const Span gap : gaps[points.column(point)]) {
      if (gap.length() < points.frames())
        bridge(points, point, anchor(gap), with_trunk, gap, edges_of(gap, points.frames(), options));
    }
  };
  // The root first, then the corners that give the trunk's axes, then the rest in those axes.
  bridge_all(
      root, [&](Span gap) { return guide(points, gap); }, false);
  for (const Point corner : kTrunkCorners) {
    if (corner != root)
      bridge_all(
          corner, [&](Span) { return root; }, false);
  }
  for (const Link link : point_tree(points)) {
    if (!is_corner(link.child))
      bridge_all(
          link.child, [&](Span) { return link.parent; }, true);
  }
}

void hang_unseen_limbs(PointTracks& points, const Vec3& up) {
  for (const Limb& limb : kLimbs) {
    for (const Link link : {Link{limb.root(), limb.joint()}, Link{limb.joint(), limb.end()}}) {
      if (has_been_seen(points, link.child)) continue;
      const float length = bone_length(points, Point::LeftHip, Point::LeftShoulder) *
                           (limb.is_leg ? kLegBonePerFlank : kArmBonePerFlank);
      for (int frame = 0; frame < points.frames(); ++frame)
        points.at(frame, link.child) = points.at(frame, link.parent) - length * up;
    }
  }
}

Performer first_guess(const Observations& seen, const GapOptions& options, Notes& notes) {
  Performer performer{.points = seen.points, .orientations = seen.orientations};
  PointTracks& points = performer.points;
  if (has_made_up_legs(seen)) forget_legs(performer);
  if (!seen.traits.depth_camera) forget_guesses(points);
  const PerPoint<bool> unseen = settle_points(points, notes);
  if (std::ranges::all_of(points.confidence.cells(), [](float c) { return c > 0; })) return performer;
  report(points, unseen, notes);
  bridge_gaps(points, options);
  if (std::ranges::find(unseen, true) == unseen.end()) return performer;
  hang_unseen_limbs(points, Vec3::UnitY());
  bridge_gaps(points, options);  // Again, for whatever hangs from a point that has only now been placed.
  return performer;
}

}  // namespace posebake
