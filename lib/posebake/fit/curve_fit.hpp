// The one solver: least squares over time, for terms that each span at most three frames.
#pragma once

#include <type_traits>
#include <vector>

#include "posebake/core/grid.hpp"
#include "posebake/core/math.hpp"

namespace posebake {

/// Four independent values, such as X, Y, Z and a spare, which the processor works on at once.
using Lanes = Eigen::Array4f;

/// A row for each of four points, so that a column is Lanes.
using FourPoints = Eigen::Array<float, 4, 3>;

inline Lanes to_lanes(const Vec3& v, float spare = 0) {
#ifdef __GNUC__
  // It is built in a register. Eigen stores four numbers and loads them as one, which stalls the processor.
  using Register [[gnu::vector_size(sizeof(Lanes))]] = float;
  const Register four{v.x(), v.y(), v.z(), spare};
  return Lanes::Map(reinterpret_cast<const float*>(&four));
#else
  return {v.x(), v.y(), v.z(), spare};
#endif
}
inline Vec3 to_vec3(const Lanes& lanes) { return {lanes[0], lanes[1], lanes[2]}; }

/// Finds the curve x, of floats or Lanes, that minimises the sum of the terms that were added. It looks both
/// ways in time, so it has no lag. A robust fit is solved again with weights taken from the curve before.
template <class T>
class CurveFit {
 public:
  /// No term reaches from one side of a cut to the other.
  explicit CurveFit(int frames, std::vector<int> cuts = {}) : terms_(frames + 1), cuts_(std::move(cuts)) {}

  /// weight (x[t] - goal)^2. Each stretch between cuts needs at least one.
  void add_goal(int t, const T& goal, const T& weight) {
    terms_[t].goal_weight += weight;
    terms_[t].goal_sum += weight * goal;
  }
  /// weight (x[t] - x[t-1] - step)^2
  void add_step(int t, const T& step, const T& weight) {
    terms_[t].step_weight += weight;
    terms_[t].step_sum += weight * step;
  }
  /// weight (x[t-1] - 2 x[t] + x[t+1])^2
  void add_stiffness(int t, const T& weight) { terms_[t].stiffness += weight; }
  /// In every frame, a step of zero and a stiffness with these weights.
  void add_smoothness(float damping, float stiffness) {
    for (Terms& terms : terms_) {
      terms.step_weight += damping;
      terms.stiffness += stiffness;
    }
  }

  /// Takes time in proportion to the frames, and leaves no terms behind.
  std::vector<T> solve();

  static T zero() {
    if constexpr (std::is_same_v<T, float>) {
      return 0;
    } else {
      return T::Zero();
    }
  }
  struct Terms {
    T goal_weight = zero();
    T goal_sum = zero();
    T step_weight = zero();
    T step_sum = zero();
    T stiffness = zero();
    T spare =
        zero();  ///< It gives the frame room for its row of the factorisation, which takes the terms' place.
  };

 private:
  std::vector<Terms> terms_;  ///< One more than there are frames, so that the last has a next.
  std::vector<int> cuts_;
};

extern template class CurveFit<float>;
extern template class CurveFit<Lanes>;

/// The stiffness at which, under goals of weight 1, a wave of `hertz` keeps half its height.
inline float stiffness_for(float hertz, double fps) {
  const float step = 2 * sine_and_cosine(std::min(kPi * hertz / static_cast<float>(fps), kPi / 2)).sine;
  return 1 / square(square(step));
}

/// The weight that is left to a term whose error is `error`: 1 at no error, and a half at `scale` (Cauchy's
/// loss).
inline float robust_weight(float error, float scale) { return 1 / (1 + square(error / scale)); }

}  // namespace posebake
