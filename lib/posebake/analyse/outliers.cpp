#include "posebake/analyse/outliers.hpp"

#include "posebake/analyse/body.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// A jump is at least this many times the point's shake.
constexpr float kJumpPerShake = 5;
/// An offset has to explain this share of the squared acceleration around its edges.
constexpr float kExplainedShare = 0.6F;
/// The squared size that a jump needs where it shows one edge only, at the end of a shot.
constexpr float kOneEdgeSize2 = 3;
/// The size that a jump needs if its limb keeps its bones' lengths to within this share, as a real movement
/// does.
constexpr float kPlausibleJumpSize = 2.5F;
constexpr float kLengthPlay = 0.06F;

/// One point's second differences within a shot, scaled so that the smallest outlier has length 1.
class Accelerations {
 public:
  Accelerations(const PointTracks& points, Point point, Span shot, const Vec3& smallest)
      : values_(shot.length(), Vec3::Zero()) {
    const Vec3 scale = smallest.cwiseInverse();
    for (int t = 1; t + 1 < shot.length(); ++t) {
      const int frame = shot.begin + t;
      values_[t] = (points.at(frame - 1, point) - 2 * points.at(frame, point) + points.at(frame + 1, point))
                       .cwiseProduct(scale);
    }
  }

  int size() const { return size_of(values_); }
  /// Roughly the step that the point takes into frame `t`, beyond its speed.
  float squared_step(int t) const { return (values_[t - 1] - values_[t]).squaredNorm() / 4; }

  struct Fit {
    Span span;
    Vec3 offset = Vec3::Zero();
    float gain = 0;  ///< How much squared acceleration goes when the offset is taken out.
  };

  /// The constant offset over `span` that explains the most. It has no gain unless it is large and
  /// explains most of what happens around it.
  Fit fit(Span span) const {
    Vec3 sum = Vec3::Zero();
    float norm = 0;
    float energy = 0;
    for (int t = std::max(1, span.begin - 2); t <= std::min(size() - 2, span.end + 1); ++t) {
      sum += pattern(span, t) * values_[t];
      norm += square(pattern(span, t));
      if (t <= span.begin + 1 || t >= span.end - 2) energy += values_[t].squaredNorm();
    }
    if (norm == 0) return {};
    const float gain = sum.squaredNorm() / norm;
    const bool one_edge = span.begin == 0 || span.end == size();
    const bool is_outlier =
        gain > norm * (one_edge ? kOneEdgeSize2 : 1.0F) && gain > kExplainedShare * energy;
    return {span, sum / norm, is_outlier ? gain : 0};
  }

  void take_out(const Fit& fit) {
    for (int t = std::max(1, fit.span.begin - 1); t <= std::min(size() - 2, fit.span.end); ++t) {
      values_[t] -= pattern(fit.span, t) * fit.offset;
    }
  }

 private:
  /// The second difference of a box over `span`.
  static float pattern(Span span, int t) {
    const auto box = [&](int at) { return at >= span.begin && at < span.end ? 1.0F : 0.0F; };
    return box(t - 1) - 2 * box(t) + box(t + 1);
  }

  std::vector<Vec3> values_;
};

/// By what share of its length the limb bone from `parent` to `child` is off.
float length_error(const Performer& performer, int frame, Point parent, Point child) {
  const float length = (performer.points.at(frame, child) - performer.points.at(frame, parent)).norm();
  return std::abs(length / std::max(performer.calibration.bone_length[child], 1e-6F) - 1);
}

bool keeps_lengths(const Performer& performer, Point point, Span span) {
  const auto limb = std::ranges::find_if(
      kLimbs, [&](const Limb& one) { return one.joint() == point || one.end() == point; });
  return limb != kLimbs.end() &&
         spans_where(span, [&](int frame) {
           return std::max(length_error(performer, frame, limb->root(), limb->joint()),
                           length_error(performer, frame, limb->joint(), limb->end())) > kLengthPlay;
         }).empty();
}

/// The spans in which a point is thrown aside and then comes back.
std::vector<Span> jumps(const Performer& performer, Point point, const OutlierOptions& options) {
  const PointTracks& points = performer.points;
  // What a real acceleration does in one frame grows with the square of the frame's time.
  const float least =
      options.jump_mm / 1000 * performer.calibration.scale * std::max(1.0F, square(30 / performer.fps()));
  const Vec3 smallest = (kJumpPerShake * shake_of(points, point)).cwiseMax(least);
  const int longest = points.frames_in(options.longest_s);
  std::vector<Span> found;
  for (const Span shot : performer.shots()) {
    Accelerations track(points, point, shot, smallest);
    const int count = track.size();
    std::vector<Accelerations::Fit> fits;
    const auto consider = [&](Span span) {
      if (const auto fit = track.fit(span); fit.gain > 0) fits.push_back(fit);
    };
    const auto is_step = [&](int t) { return track.squared_step(t) > 0.25F; };
    for (int begin = 1; begin < count && count > 4; ++begin) {
      if (!is_step(begin)) continue;
      for (int end = begin + 1; end <= std::min(begin + longest, count - 1); ++end) {
        if (is_step(end)) consider({begin, end});
      }
      if (begin <= longest / 2) consider({0, begin});
      if (count - begin <= longest / 2) consider({begin, count});
    }
    // The best first. Taking one out spoils any other that claimed the same step.
    std::ranges::stable_sort(fits, [](const auto& a, const auto& b) { return a.gain > b.gain; });
    for (const Accelerations::Fit& candidate : fits) {
      const Accelerations::Fit fit = track.fit(candidate.span);
      if (fit.gain == 0) continue;
      const Span span{shot.begin + fit.span.begin, shot.begin + fit.span.end};
      if (fit.offset.norm() < kPlausibleJumpSize && keeps_lengths(performer, point, span)) continue;
      track.take_out(fit);
      found.push_back(span);
    }
  }
  return found;
}

}  // namespace

std::vector<Outlier> find_outliers(const Performer& performer, const OutlierOptions& options, Notes& notes) {
  if (!options.enabled) return {};
  const PointTracks& points = performer.points;
  PerPoint<std::vector<Span>> found;
  parallel_for(size_of(points.list()), [&](int column) {
    found[points.list()[column]] = jumps(performer, points.list()[column], options);
  });
  for (const Limb& limb : kLimbs) {
    for (const std::pair<Point, Point>& bone :
         {std::pair{limb.root(), limb.joint()}, {limb.joint(), limb.end()}}) {
      std::vector<bool> is_stray(points.frames());
      for (const Span span : found[bone.first])
        std::fill(is_stray.begin() + span.begin, is_stray.begin() + span.end, true);
      const auto is_off = [&](int frame) {
        return 100 * length_error(performer, frame, bone.first, bone.second) > options.length_percent &&
               points.is_seen(frame, bone.first) && !is_stray[frame];
      };
      for (const Span span : spans_where(points.frames(), is_off)) {
        if (span.length() <= points.frames_in(options.longest_s)) found[bone.second].push_back(span);
      }
    }
  }

  std::vector<Outlier> outliers;
  Note note{"outliers", "outliers", "", 0};
  for (const Point point : points.list()) {
    const std::vector<Span> spans = merged(std::move(found[point]));
    if (total_length(spans) >= points.frames() / 2) continue;  // Nothing would be left to bridge from.
    for (const Span whole : spans) {
      for (const Span span : spans_where(whole, [&](int frame) { return points.is_seen(frame, point); })) {
        outliers.push_back({point, span});
        note.frames.push_back(span);
        note.count += span.length();
      }
    }
  }
  note.frames = merged(std::move(note.frames));
  note.text = counted(note.count, "stray point") + " replaced";
  if (note.count > 0) notes.push_back(std::move(note));
  return outliers;
}

}  // namespace posebake
