#include "posebake/analyse/outliers.hpp"

#include "posebake/analyse/body.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/fit/curve_fit.hpp"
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
/// A point that moves by less than this share of its moves before and after, and goes on much as before, has
/// paused.
constexpr float kPauseShare = 0.2F;

/// A video whose rate was raised shows some pictures twice. In a fast movement that looks like a step back.
bool pauses_at(const std::vector<Vec3>& track, Span shot, int frame) {
  if (frame - 1 <= shot.begin || frame + 1 >= shot.end) return false;
  const Vec3 before = track[frame - 1] - track[frame - 2];
  const Vec3 after = track[frame + 1] - track[frame];
  const float slower = std::min(before.norm(), after.norm());
  const bool goes_on = before.dot(after) > 0 && slower > kPauseShare * std::max(before.norm(), after.norm());
  return goes_on && (track[frame] - track[frame - 1]).norm() < kPauseShare * slower;
}

/// One point's second differences within a shot, scaled so that the smallest outlier has length 1.
class Accelerations {
 public:
  Accelerations(const std::vector<Vec3>& track, Span shot, const Lanes& scale)
      : values_(shot.length(), Lanes::Zero()) {
    for (int t = 1, frame = shot.begin + 1; t + 1 < shot.length(); ++t, ++frame)
      values_[t] = to_lanes(track[frame - 1] - 2 * track[frame] + track[frame + 1]) * scale;
  }

  int size() const { return size_of(values_); }

  /// The frames into which the point takes a step of half the smallest outlier, beyond its speed.
  std::vector<int> steps() const {
    std::vector<int> found;
    for (int t = 1; t < size(); ++t) {
      if ((values_[t - 1] - values_[t]).square().sum() > 1) found.push_back(t);
    }
    return found;
  }

  struct Fit {
    Span span;
    Lanes offset = Lanes::Zero();
    float gain = 0;  ///< How much squared acceleration goes when the offset is taken out.
  };

  /// The constant offset over `span` that explains the most. It has no gain unless it is large and
  /// explains most of what happens around it.
  Fit fit(Span span) const {
    // A step shows in the frames on both sides of it, with opposite signs.
    const Lanes sum = (at(span.begin - 1) - at(span.begin)) - (at(span.end - 1) - at(span.end));
    const auto shows = [&](int t) { return t >= 1 && t <= size() - 2 ? 1.0F : 0.0F; };
    const float norm = shows(span.begin - 1) + shows(span.end) +
                       (span.length() == 1 ? 4 * shows(span.begin) : shows(span.begin) + shows(span.end - 1));
    if (norm == 0) return {};
    const float gain = sum.square().sum() / norm;
    const bool one_edge = span.begin == 0 || span.end == size();
    if (gain <= norm * (one_edge ? kOneEdgeSize2 : 1.0F)) return {};
    Lanes energy = Lanes::Zero();
    for (int t = span.begin - 2; t <= span.begin + 1; ++t) energy += at(t).square();
    for (int t = std::max(span.begin + 2, span.end - 2); t <= span.end + 1; ++t) energy += at(t).square();
    return {span, sum / norm, gain > kExplainedShare * energy.sum() ? gain : 0};
  }

  void take_out(const Fit& fit) {
    for (const auto& [t, sign] : {std::pair{fit.span.begin - 1, 1.0F},
                                  {fit.span.begin, -1.0F},
                                  {fit.span.end - 1, -1.0F},
                                  {fit.span.end, 1.0F}}) {
      if (t >= 1 && t <= size() - 2) values_[t] -= sign * fit.offset;
    }
  }

 private:
  Lanes at(int t) const { return t >= 0 && t < size() ? values_[t] : Lanes(Lanes::Zero()); }

  std::vector<Lanes> values_;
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

/// Adds the spans of a shot in which a point is thrown aside and then comes back.
POSEBAKE_WIDE void add_jumps(const Performer& performer, Point point, Span shot, const Lanes& scale,
                             int longest, std::vector<Outlier>& found) {
  Accelerations track(performer.points.track(point), shot, scale);
  const int count = track.size();
  std::vector<int> steps = track.steps();
  const auto pauses = [&](int step) {
    return pauses_at(performer.points.track(point), shot, shot.begin + step);
  };
  std::erase_if(steps, [&](int step) { return pauses(step - 1) || pauses(step) || pauses(step + 1); });
  std::vector<Accelerations::Fit> fits;
  const auto consider = [&](Span span) {
    if (const auto fit = track.fit(span); fit.gain > 0) fits.push_back(fit);
  };
  for (auto begin = steps.begin(); begin != steps.end() && count > 4; ++begin) {
    for (auto end = begin + 1; end != steps.end() && *end <= *begin + longest; ++end)
      consider({*begin, *end});
    if (*begin <= longest / 2) consider({0, *begin});
    if (count - *begin <= longest / 2) consider({*begin, count});
  }
  // The best first. Taking one out spoils any other that claimed the same step.
  std::ranges::stable_sort(fits, [](const auto& a, const auto& b) { return a.gain > b.gain; });
  for (const Accelerations::Fit& candidate : fits) {
    const Accelerations::Fit fit = track.fit(candidate.span);
    if (fit.gain == 0) continue;
    const Span span{shot.begin + fit.span.begin, shot.begin + fit.span.end};
    if (fit.offset.matrix().norm() < kPlausibleJumpSize && keeps_lengths(performer, point, span)) continue;
    track.take_out(fit);
    found.push_back({point, span});
  }
}

PerPoint<std::vector<Span>> jumps(const Performer& performer, const OutlierOptions& options) {
  const PointTracks& points = performer.points;
  // What a real acceleration does in one frame grows with the square of the frame's time.
  const float least =
      options.jump_mm / 1000 * performer.calibration.scale * std::max(1.0F, square(30 / performer.fps()));
  std::vector<Lanes> scales;
  for (const Point point : points.list())
    scales.push_back(to_lanes((kJumpPerShake * shake_of(points, point)).cwiseMax(least).cwiseInverse()));
  const std::vector<Span> shots = performer.shots();
  const int columns = size_of(points.list());
  const auto outliers = parallel_gather<Outlier>(size_of(shots) * columns, [&](int task, auto& own) {
    add_jumps(performer, points.list()[task % columns], shots[task / columns], scales[task % columns],
              points.frames_in(options.longest_s), own);
  });
  PerPoint<std::vector<Span>> found;
  for (const Outlier& outlier : outliers) found[outlier.point].push_back(outlier.frames);
  return found;
}

}  // namespace

std::vector<Outlier> find_outliers(const Performer& performer, const OutlierOptions& options, Notes& notes) {
  if (!options.enabled) return {};
  const PointTracks& points = performer.points;
  PerPoint<std::vector<Span>> found = jumps(performer, options);
  parallel_for(size_of(kLimbs), [&](int index) {
    const Limb& limb = kLimbs[index];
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
  });

  std::vector<Outlier> outliers;
  Note note{"outliers", "outliers", "", 0};
  for (const Point point : points.list()) {
    const std::vector<Span> spans = merged(std::move(found[point]));
    if (total_length(spans) >= points.frames() / 2) continue;  // Nothing would be left to bridge from.
    for (const Span whole : spans) {
      for (const Span span : spans_where(whole, [&](int frame) { return points.is_seen(frame, point); })) {
        outliers.push_back({point, span});
        note.frames.push_back(span);
        note.spots.push_back({point, span});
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
