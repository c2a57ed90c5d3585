#include "posebake/clean/outliers.hpp"

#include "posebake/clean/gaps.hpp"
#include "posebake/clean/noise.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// One point's second differences within a shot, scaled so that the smallest outlier has length 1.
class Accelerations {
 public:
  Accelerations(const Capture& capture, Point point, Span shot, const Vec3& smallest)
      : values_(shot.length(), Vec3::Zero()) {
    const Vec3 scale = smallest.cwiseInverse();
    for (int t = 1; t + 1 < shot.length(); ++t) {
      const int frame = shot.begin + t;
      values_[t] =
          (capture.at(frame - 1, point) - 2 * capture.at(frame, point) + capture.at(frame + 1, point))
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
    const bool is_outlier = gain > norm * (one_edge ? 3.0F : 1.0F) && gain > 0.6F * energy;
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

/// The spans in which a point is thrown aside and then comes back.
std::vector<Span> jumps(const Capture& capture, Point point, const OutlierOptions& options, float scale) {
  const Vec3 smallest =
      (5 * shake_of(capture, point)).cwiseMax(options.jump_mm / 1000 * scale * coarseness(capture));
  const int longest = capture.frames_in(options.longest_s);
  std::vector<Span> found;
  for (const Span shot : capture.shots()) {
    Accelerations track(capture, point, shot, smallest);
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
      track.take_out(fit);
      found.push_back({shot.begin + fit.span.begin, shot.begin + fit.span.end});
    }
  }
  return found;
}

/// The spans in which the bone from `parent` to `child` is briefly far from its length.
std::vector<Span> wrong_lengths(const Capture& capture, Point parent, Point child,
                                const OutlierOptions& options) {
  const float length = bone_length(capture, parent, child);
  const float slack = length * options.length_percent / 100;
  std::vector<Span> spans = spans_where(capture.frames(), [&](int frame) {
    return std::abs((capture.at(frame, child) - capture.at(frame, parent)).norm() - length) > slack &&
           capture.trust(frame, parent) > 0;
  });
  std::erase_if(spans, [&](Span span) { return span.length() > capture.frames_in(options.longest_s); });
  return spans;
}

}  // namespace

void remove_outliers(Capture& capture, const OutlierOptions& options, Notes& notes) {
  if (!options.enabled) return;
  Note note{"outliers", "outliers", "", 0};
  const auto discard = [&](Point point, const std::vector<Span>& spans) {
    if (total_length(spans) >= capture.frames() / 2) return;  // Nothing would be left to bridge from.
    for (const Span span : spans) {
      const int before = note.count;
      for (int frame = span.begin; frame < span.end; ++frame)
        note.count += std::exchange(capture.trust(frame, point), 0) > 0 ? 1 : 0;
      if (note.count > before) note.frames.push_back(span);
    }
  };

  const float scale = body_scale(capture);
  const std::vector<Point>& points = capture.points();
  std::vector<std::vector<Span>> found(points.size());
  parallel_for(size_of(points),
               [&](int column) { found[column] = jumps(capture, points[column], options, scale); });
  for (std::size_t column = 0; column < points.size(); ++column) discard(points[column], found[column]);
  for (const Limb& limb : kLimbs) {
    discard(limb.joint(), wrong_lengths(capture, limb.root(), limb.joint(), options));
    discard(limb.end(), wrong_lengths(capture, limb.joint(), limb.end(), options));
  }

  if (note.count == 0) return;
  bridge_gaps(capture);
  note.frames = merged(std::move(note.frames));
  note.text = counted(note.count, "stray point") + " replaced";
  notes.push_back(std::move(note));
}

}  // namespace posebake
