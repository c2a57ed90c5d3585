#include "posebake/fuse/clocks.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/fuse/fourier.hpp"

namespace posebake::fuse {
namespace {

/// Hertz. A parabola through the best three lags gives the offset to a tenth of a sample.
constexpr int kSampleRate = 30;
/// In samples, the reach of the mean that is taken out. What is slower is mostly the tracker's own error.
constexpr float kSlowReach = 10;
/// Metres. A body that moves less stands still, and its noise is not made louder.
constexpr float kStillness = 0.002F;
/// Seconds. Any two movements are alike for so long.
constexpr float kChanceOverlap = 2;
/// A dance repeats its moves, so this many peaks are kept, if they reach this share of the best.
constexpr int kMostOffsets = 4;
constexpr float kPeakShare = 0.7F;
/// In samples: a stretch whose timing is taken by itself, and how far it may be off.
constexpr int kBar = 2 * kSampleRate;
constexpr int kMostSlip = 8;
/// This many clear bars without a slip are assumed, so that a few unclear ones prove nothing.
constexpr float kDoubtfulBars = 0.3F;

/// Where the parabola through three values has its top, in steps from the middle one.
float top_of(float before, float middle, float after) {
  const float bend = 2 * middle - before - after;
  return bend > 0 ? std::clamp((after - before) / (2 * bend), -0.5F, 0.5F) : 0;
}

/// The last lane is 1 where the edge is seen, and becomes 0.
void keep_quick_part(std::vector<Lanes>& edge) {
  std::vector<Lanes> slow = edge;
  blur(slow, kSlowReach);
  for (std::size_t at = 0; at < edge.size(); ++at) {
    if (edge[at][3] > 0) edge[at] -= slow[at] / slow[at][3];
  }
}

std::vector<float> energy_of(const Movement& movement) {
  std::vector<float> energy(movement.samples(), 0);
  for (const std::vector<Lanes>& edge : movement.edges) {
    for (int at = 0; at < movement.samples(); ++at) energy[at] += to_vec3(edge[at]).squaredNorm();
  }
  return energy;
}

/// Without this a few wild moments would decide the offset.
void even_out(Movement& movement) {
  std::vector<float> strength = energy_of(movement);
  blur(strength, kSlowReach);
  std::vector<float> seen;
  for (int at = 0; at < movement.samples(); ++at) {
    strength[at] = std::sqrt(strength[at]);
    if (movement.is_seen[at]) seen.push_back(strength[at]);
  }
  const float floor = median(std::move(seen)) / 2 + kStillness;
  for (std::vector<Lanes>& edge : movement.edges) {
    for (int at = 0; at < movement.samples(); ++at) edge[at] /= strength[at] + floor;
  }
}

/// Correlated lane by lane, these give each movement's energy where the other is seen, and the samples
/// shared.
std::vector<Lanes> coverage_of(const Movement& movement, int energy_lane) {
  const std::vector<float> energy = energy_of(movement);
  std::vector<Lanes> lanes;
  for (int at = 0; at < movement.samples(); ++at)
    lanes.emplace_back(Lanes::Constant(movement.is_seen[at] ? 1 : 0))[energy_lane] = energy[at];
  return lanes;
}

/// For each lag of the second against the first, from 1 - first.samples() on.
std::vector<float> scores_of(const Movement& first, const Movement& second) {
  const int lags = first.samples() + second.samples() - 1;
  const Fourier fourier(lags);
  std::array<Spectrum, 4> sums;
  sums.fill(fourier.of({}));
  for (int edge = 0; edge < kEdgeCount; ++edge) {
    const Spectrum a = fourier.of(first.edges[edge]);
    const Spectrum b = fourier.of(second.edges[edge]);
    for (std::size_t at = 0; at < a.size(); ++at) {
      for (int axis = 0; axis < 3; ++axis) sums[axis][at] += a[at].lane(axis).conjugate() * b[at];
    }
  }
  const Spectrum a = fourier.of(coverage_of(first, 0));
  const Spectrum b = fourier.of(coverage_of(second, 1));
  for (std::size_t at = 0; at < a.size(); ++at) sums[3][at] = a[at].conjugate() * b[at];
  std::array<std::vector<Lanes>, 4> by_lag;
  for (std::size_t row = 0; row < sums.size(); ++row) by_lag[row] = fourier.signal(std::move(sums[row]));

  std::vector<float> scores(lags, 0);
  for (int index = 0; index < lags; ++index) {
    const int at = (index + 1 - first.samples() + size_of(a)) % size_of(a);
    const Lanes& shared = by_lag[3][at];
    const float seconds = shared[2] / kSampleRate;
    if (seconds < kChanceOverlap || std::min(shared[0], shared[1]) < 1) continue;
    Mat3 products;
    for (int axis = 0; axis < 3; ++axis) products.row(axis) = to_vec3(by_lag[axis][at]);
    scores[index] = Alignment(products).agreement * std::sqrt(seconds / (shared[0] * shared[1]));
  }
  return scores;
}

struct Slip {
  float seconds;
  float likeness;  ///< The correlation at that slip. A bar in which the body hardly moves has next to none.
};

/// Of one side's edges in the bar from `begin` on. It compares velocities, whose peak is sharper than that of
/// places.
Slip slip_of(const Movement& first, const Movement& second, const Vec3& axis, int begin, Side side) {
  const auto velocity = [&](const std::vector<Lanes>& edge, int at) {
    return to_vec3(edge[at + 1] - edge[at - 1]).dot(axis);
  };
  std::array<float, 2 * kMostSlip + 1> likeness{};
  for (int slip = 0; slip < size_of(likeness); ++slip) {
    Vec3 sums = Vec3::Zero();
    for (int edge = index_of(side); edge < kHipsEdge; edge += 2) {
      for (int at = begin; at < begin + kBar; ++at) {
        const float a = velocity(first.edges[edge], at);
        const float b = velocity(second.edges[edge], at + slip - kMostSlip);
        sums += Vec3(a * b, a * a, b * b);
      }
    }
    likeness[slip] = sums[0] / std::sqrt(sums[1] * sums[2] + 1e-12F);
  }
  const auto best =
      static_cast<int>(std::max_element(likeness.begin() + 1, likeness.end() - 1) - likeness.begin());
  const float samples =
      static_cast<float>(best - kMostSlip) + top_of(likeness[best - 1], likeness[best], likeness[best + 1]);
  return {samples / kSampleRate, likeness[best]};
}

}  // namespace

Movement::Movement(const Witness& witness, const Camera& camera, double from, double to)
    : start(from),
      edges(static_cast<int>((to - from) * kSampleRate) + 1, kEdgeCount, Lanes::Zero()),
      is_seen(samples()) {
  for (int at = 0; at < samples(); ++at) {
    const Glance glance(witness, camera, from + static_cast<double>(at) / kSampleRate);
    is_seen[at] = glance.is_seen();
    const float doubt = 1 - 1 / std::min(glance.depth_factor, 2.0F);
    for (int edge = 0; edge < kEdgeCount; ++edge) {
      const Vec3 vector = along(glance.joints, kEdges[edge]);
      if (weight_of(glance.weights, kEdges[edge]) > 0)
        edges(at, edge) = to_lanes(vector - doubt * vector.dot(glance.sight) * glance.sight, 1);
    }
  }
  for (std::vector<Lanes>& edge : edges) keep_quick_part(edge);
  even_out(*this);
}

std::vector<Offset> likely_offsets(const Movement& first, const Movement& second) {
  const std::vector<float> scores = scores_of(first, second);
  const float least = kPeakShare * std::ranges::max(scores);
  std::vector<Offset> peaks;
  for (int at = 1; at + 1 < size_of(scores); ++at) {
    if (scores[at] < least || scores[at] <= scores[at - 1] || scores[at] < scores[at + 1]) continue;
    const double lag = at + 1.0 - first.samples() + top_of(scores[at - 1], scores[at], scores[at + 1]);
    peaks.push_back({second.start - first.start + lag / kSampleRate, scores[at]});
  }
  std::ranges::stable_sort(peaks, std::greater(), &Offset::score);
  peaks.resize(std::min(size_of(peaks), kMostOffsets));
  return peaks;
}

// A dancer is early or late with the whole body, whereas a tracker errs in one limb at a time. So a bar
// counts only as far as both sides of the body are off the same way.
float timing_spread(const Movement& first, const Movement& second, const Vec3& axis) {
  std::vector<PerSide<Slip>> bars;
  for (int begin = kMostSlip + 1; begin + kBar + kMostSlip < first.samples(); begin += kBar / 2) {
    const PerSide<Slip> bar{slip_of(first, second, axis, begin, Side::Left),
                            slip_of(first, second, axis, begin, Side::Right)};
    if (std::min(bar[Side::Left].likeness, bar[Side::Right].likeness) > 0) bars.push_back(bar);
  }
  const float usual = median(sampled(size_of(bars), [&](int at) {
    return (bars[at][Side::Left].seconds + bars[at][Side::Right].seconds) / 2;
  }));
  float sum = 0;
  float total = 0;
  for (const PerSide<Slip>& bar : bars) {
    const float left = bar[Side::Left].seconds - usual;
    const float right = bar[Side::Right].seconds - usual;
    const float weight = square(bar[Side::Left].likeness * bar[Side::Right].likeness);
    sum += left * right > 0 ? weight * std::min(std::abs(left), std::abs(right)) : 0;
    total += weight;
  }
  return sum / (total + kDoubtfulBars);
}

}  // namespace posebake::fuse
