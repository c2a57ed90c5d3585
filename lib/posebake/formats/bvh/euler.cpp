#include "posebake/formats/bvh/euler.hpp"

namespace posebake {
namespace {

double nearest_to(double last, double angle) {
  return angle + 360.0 * nearest_int((last - angle) * (1 / 360.0));
}

}  // namespace

EulerTrack::EulerTrack(EulerOrder order)
    : order_(order), parity_((order[0] + 1) % 3 == order[1] ? 1.0F : -1.0F) {}

// Straight from the quaternion, after Bernardes and Viollet 2022: the sum and the difference of the outer
// angles come separately, so the rotation stays exact at gimbal lock, where only one of them matters.
void EulerTrack::advance(std::span<const Quat> turns, std::span<EulerAngles> angles) {
  constexpr std::size_t kBatch = 64;
  using Batch = std::array<float, kBatch>;
  for (std::size_t start = 0; start < turns.size(); start += kBatch) {
    const std::size_t count = std::min(kBatch, turns.size() - start);
    Batch a{};
    Batch b{};
    Batch c{};
    Batch d{};
    for (std::size_t at = 0; at < count; ++at) {
      const auto& q = turns[start + at].coeffs();
      const float third = parity_ * q[order_[2]];
      a[at] = q[3] + q[order_[1]];
      b[at] = q[order_[0]] + third;
      c[at] = q[3] - q[order_[1]];
      d[at] = q[order_[0]] - third;
    }
    Batch half_sum;
    Batch half_difference;
    Batch middle;
    for (std::size_t at = 0; at < kBatch; ++at) {  // Vectorised.
      half_sum[at] = arctangent(b[at], a[at]);
      half_difference[at] = arctangent(d[at], c[at]);
      const float up = std::sqrt(square(a[at]) + square(b[at]));
      const float down = std::sqrt(square(c[at]) + square(d[at]));
      middle[at] = 2 * arctangent(up - down, up + down);
    }
    for (std::size_t at = 0; at < count; ++at) {
      choose_nearest(degrees(half_sum[at]), degrees(half_difference[at]), degrees(middle[at]));
      angles[start + at] = last_;
    }
  }
}

void EulerTrack::choose_nearest(float half_sum, float half_difference, float middle) {
  constexpr float kLocked = 89.99F;
  const auto last_third = static_cast<float>(parity_ * last_[2]);
  if (middle > kLocked) half_difference = half_sum - last_third;
  if (middle < -kLocked) half_sum = half_difference + last_third;

  const double first = half_sum + half_difference;
  const double third = parity_ * (half_sum - half_difference);
  const auto near_last = [&](double x, double y, double z) {
    return EulerAngles{nearest_to(last_[0], x), nearest_to(last_[1], y), nearest_to(last_[2], z)};
  };
  const auto distance = [&](const EulerAngles& to) {
    return std::abs(to[0] - last_[0]) + std::abs(to[1] - last_[1]) + std::abs(to[2] - last_[2]);
  };
  const EulerAngles plain = near_last(first, middle, third);
  if (distance(plain) < 180) {  // The other triple is at least 360 degrees from this one.
    last_ = plain;
    return;
  }
  const EulerAngles over_the_pole = near_last(first + 180, 180.0 - middle, third + 180);
  last_ = distance(over_the_pole) < distance(plain) ? over_the_pole : plain;
}

}  // namespace posebake
