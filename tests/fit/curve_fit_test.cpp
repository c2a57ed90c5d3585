#include "posebake/fit/curve_fit.hpp"

#include <Eigen/Cholesky>

#include "generator/random.hpp"
#include "support/catch.hpp"

namespace posebake::test {
namespace {

TEST_CASE("the banded solver agrees with a dense one") {
  generator::Random random(4);
  const int frames = GENERATE(1, 2, 3, 25);
  const int cut = 12;
  CurveFit<float> fit(frames, frames > cut ? std::vector{cut} : std::vector<int>());
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(frames, frames);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(frames);
  const auto add_dense = [&](int first, const std::vector<double>& stencil, double goal, double weight) {
    if (first < 0 || first + size_of(stencil) > frames || (first < cut && first + size_of(stencil) > cut))
      return;
    for (int i = 0; i < size_of(stencil); ++i) {
      right[first + i] += weight * goal * stencil[i];
      for (int j = 0; j < size_of(stencil); ++j)
        normal(first + i, first + j) += weight * stencil[i] * stencil[j];
    }
  };
  for (int t = 0; t < frames; ++t) {
    for (int term = 0; term < (t % 5 == 3 ? 0 : 2); ++term) {
      const float goal = random.normal();
      const float weight = random.uniform(0.1F, 2);
      fit.add_goal(t, goal, weight);
      add_dense(t, {1}, goal, weight);
    }
    const float step = random.normal();
    const float damping = random.uniform(0, 5);
    const float stiffness = random.uniform(0, 50);
    fit.add_step(t, step, damping);
    add_dense(t - 1, {-1, 1}, step, damping);
    fit.add_stiffness(t, stiffness);
    add_dense(t - 1, {1, -2, 1}, 0, stiffness);
  }
  const Eigen::VectorXd dense = normal.llt().solve(right);
  const std::vector<float> banded = fit.solve();
  for (int t = 0; t < frames; ++t) CHECK_NEAR(banded[t], dense[t], 1e-5);
}

TEST_CASE("a curve far stiffer than its goals stays within their range") {
  CurveFit<float> fit(6);
  fit.add_smoothness(0, GENERATE(1e12F, 1e20F, 1e30F));
  for (int t = 0; t < 6; ++t) fit.add_goal(t, static_cast<float>(t % 3), 1e-6F);
  for (const float value : fit.solve()) CHECK_NEAR(value, 1, 1);
}

}  // namespace
}  // namespace posebake::test
