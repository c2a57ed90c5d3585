#include "posebake/fit/curve_fit.hpp"

#include <cstring>

#include "posebake/core/wide.hpp"

namespace posebake {
namespace {

/// A pull towards zero, alone and for each unit of the other weights. It is just above their rounding error,
/// which would otherwise leave a curve without goals free to run off to infinity.
constexpr double kLeastPull = 1e-20;
constexpr double kPullPerWeight = 1e-14;

// The normal equations have five diagonals. This is their LDL^T factorisation, in doubles, since the weights
// of one problem can span ten orders of magnitude. Each frame's row takes the place of its terms, and zeros
// take the row's.
template <class Terms, class T>
void solve_lanes(std::span<Terms> frames, std::span<T> curve) {
  constexpr std::size_t kLanes = std::is_same_v<T, float> ? 1 : Lanes::SizeAtCompileTime;
  using Wide = std::array<double, kLanes>;
  static_assert(3 * sizeof(Wide) == sizeof(Terms));
  // A row has its two diagonals and its right side. They are moved number by number, since a copy of the
  // whole would go through the stack, and stall the processor.
  const auto cell = [&](std::size_t t, std::size_t part, std::size_t lane) {
    return reinterpret_cast<char*>(&frames[t]) + (part * kLanes + lane) * sizeof(double);
  };
  const auto stored = [&](std::size_t t, std::size_t part, std::size_t lane) {
    double number = 0;
    std::memcpy(&number, cell(t, part, lane), sizeof number);
    return number;
  };
  const auto lane_of = [](const T& value, std::size_t lane) {
    return reinterpret_cast<const float*>(&value)[lane];
  };

  // What the rows above have yet to add to this row and the next.
  Wide diagonal{};
  Wide next_diagonal{};
  Wide beside{};
  Wide right{};
  Wide next_right{};
  for (std::size_t t = 0; t < curve.size(); ++t) {
    const Terms& now = frames[t];
    const Terms& then = frames[t + 1];
    std::array<Wide, 3> row{};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double step = lane_of(then.step_weight, lane);
      const double step_sum = lane_of(then.step_sum, lane);
      const double bend = lane_of(then.stiffness, lane);
      const double pull =
          lane_of(now.goal_weight, lane) +
          (kLeastPull + kPullPerWeight * (lane_of(now.stiffness, lane) + lane_of(now.step_weight, lane)));
      const double inverse = 1 / (diagonal[lane] + (pull + step + bend));
      const double first = beside[lane] - (step + 2 * bend);
      const double known = right[lane] + (lane_of(now.goal_sum, lane) - step_sum);
      const double next = row[0][lane] = first * inverse;
      const double after_next = row[1][lane] = bend * inverse;
      row[2][lane] = known * inverse;

      diagonal[lane] = (next_diagonal[lane] + step + 4 * bend) - first * next;
      next_diagonal[lane] = bend - bend * after_next;
      beside[lane] = -2 * bend - bend * next;
      right[lane] = (next_right[lane] + step_sum) - known * next;
      next_right[lane] = -known * after_next;
    }
    for (std::size_t at = 0; at < 3 * kLanes; ++at) {
      const double number = row[at / kLanes][at % kLanes];
      std::memcpy(cell(t, 0, at), &number, sizeof number);
    }
  }

  Wide ahead{};
  Wide further{};
  for (std::size_t t = curve.size(); t-- > 0;) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double here =
          (stored(t, 2, lane) - stored(t, 1, lane) * further[lane]) - stored(t, 0, lane) * ahead[lane];
      further[lane] = ahead[lane];
      ahead[lane] = here;
    }
    frames[t] = {};
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      reinterpret_cast<float*>(&curve[t])[lane] = static_cast<float>(ahead[lane]);
  }
}

void solve_terms(std::span<CurveFit<float>::Terms> frames, std::span<float> curve) {
  solve_lanes(frames, curve);
}
POSEBAKE_WIDE void solve_terms(std::span<CurveFit<Lanes>::Terms> frames, std::span<Lanes> curve) {
  solve_lanes(frames, curve);
}

}  // namespace

template <class T>
std::vector<T> CurveFit<T>::solve() {
  std::vector<T> curve(terms_.size() - 1);
  const auto cut_before = [&](int t) {
    terms_[t].step_weight = terms_[t].step_sum = terms_[t].stiffness = terms_[std::max(t - 1, 0)].stiffness =
        zero();
  };
  std::ranges::for_each(cuts_, cut_before);
  // The last frame has no bend of its own, but keeps the pull that goes with its stiffness.
  Terms& last = terms_[std::max(size_of(curve) - 1, 0)];
  last.goal_weight += static_cast<float>(kPullPerWeight) * last.stiffness;
  cut_before(size_of(curve));
  solve_terms(terms_, curve);
  return curve;
}

template class CurveFit<float>;
template class CurveFit<Lanes>;

}  // namespace posebake
