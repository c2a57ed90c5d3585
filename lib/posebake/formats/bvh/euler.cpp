#include "posebake/formats/bvh/euler.hpp"

#include "posebake/core/grid.hpp"
#include "posebake/core/wide.hpp"

namespace posebake {
namespace {

constexpr int kBatch = 64;
using Batch = Eigen::Array<float, kBatch, 1>;

/// A loop of its own, which the compiler vectorises.
Batch arctangents(const Batch& y, const Batch& x) {
  Batch angles;
  for (int at = 0; at < kBatch; ++at) angles[at] = arctangent(y[at], x[at]);
  return angles;
}

/// Eigen's own square root of an array starts from an estimate that differs between processors.
Batch lengths(const Batch& x, const Batch& y) {
  Batch result;
  for (int at = 0; at < kBatch; ++at) result[at] = std::sqrt(square(x[at]) + square(y[at]));
  return result;
}

double nearest_to(double last, double angle) {
  return angle + 360.0 * nearest_int((last - angle) * (1 / 360.0));
}

double distance(const EulerAngles& a, const EulerAngles& b) {
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

}  // namespace

EulerTrack::EulerTrack(EulerOrder order)
    : order_(order), parity_((order[0] + 1) % 3 == order[1] ? 1.0F : -1.0F) {}

// Straight from the quaternion, after Bernardes and Viollet 2022: the sum and the difference of the outer
// angles come separately, so the rotation stays exact at gimbal lock, where only one of them matters.
POSEBAKE_WIDE void EulerTrack::advance(std::span<const Quat> turns, std::span<EulerAngles> angles) {
  for (int start = 0; start < size_of(turns); start += kBatch) {
    const int count = std::min(kBatch, size_of(turns) - start);
    Batch a = Batch::Zero();
    Batch b = Batch::Zero();
    Batch c = Batch::Zero();
    Batch d = Batch::Zero();
    for (int at = 0; at < count; ++at) {
      const auto& q = turns[start + at].coeffs();
      const float third = parity_ * q[order_[2]];
      const float sign = std::copysign(1.0F, q[3]);  // Keeps the angles within half a turn of zero.
      a[at] = sign * (q[3] + q[order_[1]]);
      b[at] = sign * (q[order_[0]] + third);
      c[at] = sign * (q[3] - q[order_[1]]);
      d[at] = sign * (q[order_[0]] - third);
    }
    const Batch up = lengths(a, b);
    const Batch down = lengths(c, d);
    const Batch half_sum = arctangents(b, a);
    const Batch half_difference = arctangents(d, c);
    const Batch middle = 2 * arctangents(up - down, up + down);
    for (int at = 0; at < count; ++at) {
      const EulerAngles plain{degrees(half_sum[at] + half_difference[at]), degrees(middle[at]),
                              degrees(parity_ * (half_sum[at] - half_difference[at]))};
      // Nearly always these are close to the last as they are, and far from gimbal lock.
      if (distance(plain, last_) < 90 && std::abs(plain[1]) < 89) {
        last_ = plain;
      } else {
        choose_nearest(degrees(half_sum[at]), degrees(half_difference[at]), degrees(middle[at]));
      }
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
  const EulerAngles plain = near_last(first, middle, third);
  if (distance(plain, last_) < 180) {  // The other triple is at least 360 degrees from this one.
    last_ = plain;
    return;
  }
  const EulerAngles over_the_pole = near_last(first + 180, 180.0 - middle, third + 180);
  last_ = distance(over_the_pole, last_) < distance(plain, last_) ? over_the_pole : plain;
}

}  // namespace posebake
