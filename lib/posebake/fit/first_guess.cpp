#include "posebake/fit/first_guess.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/point_tree.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// A typical adult's limb bones, against the distance from hip to shoulder.
constexpr float kLegBonePerFlank = 0.83F;
constexpr float kArmBonePerFlank = 0.53F;
/// The slope by which a standing leg leans outwards. Its knee lies twice as far forwards, since nobody stands
/// with locked knees.
constexpr float kStanceSplay = 0.04F;
/// By the seconds since or until a bone was seen: how far the bridge over the gap has lost its worth.
constexpr Ramp kForgotten{0.2F, 0.8F};
/// By the cosine between a thigh and the vertical.
constexpr Ramp kStandingThigh{0.5F, 0.8F};

bool is_corner(Point point) { return std::ranges::find(kTrunkCorners, point) != kTrunkCorners.end(); }

std::vector<Span> gaps_in(const PointTracks& points, Point point) {
  const std::vector<float>& confidence = points.confidence[points.column(point)];
  return spans_where(points.frames(), [&](int frame) { return confidence[frame] <= 0; });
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

float share_at(int frame, Span edges) {
  return edges.length() == 0 ? 0
                             : static_cast<float>(frame - edges.begin) / static_cast<float>(edges.length());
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
    const float t = share_at(frame, edges);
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

/// The path is that of the hips, so it is lost with them.
void bridge_path(Performer& performer, const GapOptions& options) {
  std::vector<Vec3>& path = performer.path.origin;
  for (const Span gap : gaps_in(performer.points, Point::LeftHip)) {
    const Span edges = edges_of(gap, performer.frames(), options);
    for (int frame = gap.begin; frame < gap.end; ++frame)
      path[frame] = mix(path[edges.begin], path[edges.end], share_at(frame, edges));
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
  std::vector<int> missing(points.frames(), watched);
  for (const std::vector<float>& confidence : points.confidence) {
    for (int frame = 0; frame < points.frames(); ++frame) missing[frame] -= confidence[frame] > 0 ? 1 : 0;
  }
  int lost = 0;
  for (const int count : missing) lost += count < watched ? count : 0;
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
  const Point root = root_point(points);
  const auto bridge_all = [&](Point point, const auto& anchor, bool with_trunk) {
    for (const Span gap : gaps_in(points, point)) {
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

std::vector<float> forgotten(const PointTracks& points, const Limb& limb, Point point) {
  std::vector<float> shares;
  const int frames = points.frames();
  const auto is_unseen = [&](int frame) {
    return !points.is_seen(frame, point) && !points.is_seen(frame, limb.end());
  };
  for (const Span gap : spans_where(frames, is_unseen)) {
    for (int frame = gap.begin; frame < gap.end; ++frame) {
      const int away = std::min(gap.begin > 0 ? frame - gap.begin + 1 : kMaxFrames,
                                gap.end < frames ? gap.end - frame : kMaxFrames);
      const float share = kForgotten(static_cast<float>(away / points.fps));
      if (share > 0) shares.resize(frames);
      if (share > 0) shares[frame] = share;
    }
  }
  return shares;
}

void hang_unseen_limbs(PointTracks& points, const Vec3& up, const GapOptions& options) {
  for (const Limb& limb : kLimbs) {
    for (const Link link : {Link{limb.root(), limb.joint()}, Link{limb.joint(), limb.end()}}) {
      const bool is_new = !has_been_seen(points, link.child);
      if (!is_new && !(limb.is_leg && options.enabled)) continue;
      const std::vector<float> shares = forgotten(points, limb, link.child);
      if (!is_new && shares.empty()) continue;
      const float length = !is_new ? median_distance(points, link.parent, link.child)
                                   : bone_length(points, Point::LeftHip, Point::LeftShoulder) *
                                         (limb.is_leg ? kLegBonePerFlank : kArmBonePerFlank);
      const std::vector<Point> moved = branches(points, {link.child});
      for (int frame = 0; frame < points.frames(); ++frame) {
        const Vec3 left = unit_or(points.across(frame, limb.root()), Vec3::Zero());
        const float ahead = !limb.is_leg ? 0.0F : link.child == limb.joint() ? 2.0F : -2.0F;
        const Vec3 hanging =
            length * (kStanceSplay * (outwards(limb.side) * left + ahead * left.cross(up)) - up).normalized();
        const Vec3 bone = points.at(frame, link.child) - points.at(frame, link.parent);
        const Vec3 thigh = unit_or(points.at(frame, limb.root()) - points.at(frame, limb.joint()), up);
        const Vec3 move =
            (is_new ? hanging : swept(bone, hanging, shares[frame] * kStandingThigh(thigh.dot(up)))) - bone;
        for (const Point point : moved) {
          if (!points.is_seen(frame, point) && (!is_new || point == link.child))
            points.at(frame, point) += move;
        }
      }
    }
  }
}

Performer first_guess(const Observations& seen, const GapOptions& options, Notes& notes) {
  Performer performer{seen};
  PointTracks& points = performer.points;
  const PerPoint<bool> unseen = settle_points(points, notes);
  if (std::ranges::all_of(points.list(), [&](Point point) { return gaps_in(points, point).empty(); }))
    return performer;
  report(points, unseen, notes);
  bridge_path(performer, options);
  bridge_gaps(points, options);
  if (std::ranges::find(unseen, true) == unseen.end()) return performer;
  hang_unseen_limbs(points, Vec3::UnitY(), {.enabled = false});
  bridge_gaps(points, options);  // Again, for whatever hangs from a point that has only now been placed.
  return performer;
}

}  // namespace posebake
