#include "posebake/clean/noise.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// The median absolute value of a standard normal variable.
constexpr float kMedianOfNormal = 0.6745F;

/// About 600 frames give a median to within 5%.
int step_for(int frames) { return (frames / 600) | 1; }

bool seen_at(const Capture& capture, Point point, std::initializer_list<int> frames) {
  return std::ranges::all_of(frames, [&](int frame) { return capture.trust(frame, point) > 0; });
}

/// How much more a bone's length varies at around 4 Hz than the shake of its ends explains.
void add_length_ratios(const Capture& capture, Point from, Point to, std::vector<float>& ratios) {
  const int lag = capture.frames_in(0.13F);
  const Vec3 variance = capture.noise[from].cwiseAbs2() + capture.noise[to].cwiseAbs2();
  const auto bone = [&](int frame) -> Vec3 { return capture.at(frame, to) - capture.at(frame, from); };
  for (int t = lag; t + lag < capture.frames(); t += step_for(capture.frames())) {
    if (!seen_at(capture, from, {t - lag, t, t + lag}) || !seen_at(capture, to, {t - lag, t, t + lag}))
      continue;
    const float expected = std::sqrt(6 * unit_or(bone(t), Vec3::UnitY()).cwiseAbs2().dot(variance));
    const float change = bone(t - lag).norm() - 2 * bone(t).norm() + bone(t + lag).norm();
    ratios.push_back(std::abs(change) / std::max(expected, 1e-5F));
  }
}

/// How far the limbs' bones are from their own median lengths, as a rule.
float length_spread(const Capture& capture) {
  std::vector<float> errors;
  for (const Limb& limb : kLimbs) {
    for (const auto& [from, to] : {std::pair{limb.root(), limb.joint()}, {limb.joint(), limb.end()}}) {
      const float length = median_distance(capture, from, to);
      for (int t = 0; t < capture.frames(); t += step_for(capture.frames())) {
        if (seen_at(capture, from, {t}) && seen_at(capture, to, {t}))
          errors.push_back(std::abs((capture.at(t, to) - capture.at(t, from)).norm() - length));
      }
    }
  }
  return median(std::move(errors));
}

}  // namespace

Vec3 shake_of(const Capture& capture, Point point) {
  std::array<std::vector<float>, 3> sizes;
  for (int t = 2; t + 2 < capture.frames(); t += step_for(capture.frames())) {
    if (!seen_at(capture, point, {t - 2, t - 1, t, t + 1, t + 2})) continue;
    const auto at = [&](int offset) -> const Vec3& { return capture.at(t + offset, point); };
    const Vec3 fourth = at(-2) + at(2) - 4 * (at(-1) + at(1)) + 6 * at(0);
    for (int axis = 0; axis < 3; ++axis) sizes[axis].push_back(std::abs(fourth[axis]));
  }
  return Vec3(median(std::move(sizes[0])), median(std::move(sizes[1])), median(std::move(sizes[2]))) /
         (kMedianOfNormal * std::sqrt(70.0F) * coarseness(capture));
}

void measure_noise(Capture& capture) {
  for (const Point point : capture.points()) capture.noise[point] = shake_of(capture, point);
  std::vector<float> ratios;
  for (const Limb& limb : kLimbs) {
    add_length_ratios(capture, limb.root(), limb.joint(), ratios);
    add_length_ratios(capture, limb.joint(), limb.end(), ratios);
  }
  const float factor = std::clamp(median(std::move(ratios)) / kMedianOfNormal, 1.0F, 8.0F);
  // An estimator that smooths its own output has no shake at all, but its bones still give it away.
  const float least = 0.15F * length_spread(capture);
  for (const Point point : capture.points()) {
    Vec3& noise = capture.noise[point] = (factor * capture.noise[point]).cwiseMax(least);
    // A depth camera's SDK smooths its joints, which hides errors that remain.
    if (capture.traits.depth_camera && noise.maxCoeff() > 0.0004F) noise = noise.cwiseMax(0.0025F);
    // One camera only guesses at depth, and its guess errs smoothly, so it shakes less than it is wrong.
    if (capture.traits.travel != Travel::Full)
      noise.z() = std::max(noise.z(), 1.25F * (noise.x() + noise.y()));
  }
}

Vec3 limb_noise(const Capture& capture) {
  Vec3 sum = Vec3::Zero();
  for (const Limb& limb : kLimbs) sum += capture.noise[limb.joint()] + capture.noise[limb.end()];
  return sum / 8;
}

}  // namespace posebake
