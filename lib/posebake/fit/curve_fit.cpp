#include "posebake/fit/curve_fit.hpp"

namespace posebake {
namespace {

/// A pull towards zero, alone and for each unit of the other weights. It is just above their rounding error,
/// which would otherwise leave a curve without goals free to run off to infinity.
constexpr double kLeastPull = 1e-20;
constexpr double kPullPerWeight = 1e-14;

double widen(float value) { return value; }
Eigen::Array4d widen(const Lanes& value) { return value.cast<double>(); }
float narrow(double value) { return static_cast<float>(value); }
Lanes narrow(const Eigen::Array4d& value) { return value.cast<float>(); }

}  // namespace

// The normal equations have five diagonals. This is their LDL^T factorisation, in doubles, since the
// weights of one problem can span ten orders of magnitude.
template <class T>
std::vector<T> CurveFit<T>::solve() {
  const int frames = size_of(terms_);
  for (const int cut : cuts_)
    terms_[cut].step_weight = terms_[cut].step_sum = terms_[cut].stiffness = terms_[cut - 1].stiffness =
        zero();
  rows_.resize(frames);

  // What the rows above have yet to add to this row and the next.
  const Wide none = widen(zero());
  Wide diagonal = none;
  Wide next_diagonal = none;
  Wide beside = none;
  Wide right = none;
  Wide next_right = none;
  for (int t = 0; t < frames; ++t) {
    const Wide step = t + 1 < frames ? widen(terms_[t + 1].step_weight) : none;
    const Wide step_sum = t + 1 < frames ? widen(terms_[t + 1].step_sum) : none;
    const Wide curve = t + 2 < frames ? widen(terms_[t + 1].stiffness) : none;
    const Wide pull = widen(terms_[t].goal_weight) +
                      (kLeastPull + kPullPerWeight * widen(T(terms_[t].stiffness + terms_[t].step_weight)));
    const Wide inverse = 1.0 / (diagonal + (pull + step + curve));
    const Wide first = beside - (step + 2.0 * curve);
    const Wide known = right + (widen(terms_[t].goal_sum) - step_sum);
    terms_[t] = {};

    auto& [next, after_next, right_side] = rows_[t];
    next = first * inverse;
    after_next = curve * inverse;
    right_side = known * inverse;

    diagonal = (next_diagonal + step + 4.0 * curve) - first * next;
    next_diagonal = curve - curve * after_next;
    beside = -2.0 * curve - curve * next;
    right = (next_right + step_sum) - known * next;
    next_right = -known * after_next;
  }

  std::vector<T> result(frames);
  Wide ahead = none;
  Wide further = none;
  for (int t = frames - 1; t >= 0; --t) {
    const Wide here = (rows_[t][2] - rows_[t][1] * further) - rows_[t][0] * ahead;
    result[t] = narrow(here);
    further = ahead;
    ahead = here;
  }
  return result;
}

template class CurveFit<float>;
template class CurveFit<Lanes>;

}  // namespace posebake
