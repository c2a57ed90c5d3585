// Vectors and rotations. Everything inside posebake is in metres and radians, right-handed, with Y up;
// a figure at rest faces +Z and has its left side at +X.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

/// Marks a function that runs for every frame. All that it calls is compiled into it, which GCC would
/// otherwise not do for the product of a quaternion and a vector.
#ifdef __GNUC__
#define POSEBAKE_FLATTEN [[gnu::flatten]]
#else
#define POSEBAKE_FLATTEN
#endif

namespace posebake {

using Vec3 = Eigen::Vector3f;
using Quat = Eigen::Quaternionf;
using Mat3 = Eigen::Matrix3f;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kGravity = 9.81F;  ///< Metres per second squared.

constexpr float radians(float angle) { return angle * (kPi / 180); }
constexpr float degrees(float angle) { return angle * (180 / kPi); }
constexpr float square(float value) { return value * value; }

/// 0 up to `from`, 1 from `to` on, and an S-curve between. `from` may be the larger one.
constexpr float ease(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// An ease with its two ends, so that a soft threshold can be a named constant.
struct Ramp {
  float from;
  float to;

  constexpr float operator()(float value) const { return ease(from, to, value); }
};

constexpr float mix(float a, float b, float t) { return a + t * (b - a); }
inline Vec3 mix(const Vec3& a, const Vec3& b, float t) { return a + t * (b - a); }
inline Vec3 midpoint(const Vec3& a, const Vec3& b) { return 0.5F * (a + b); }

/// The length of the part that lies along the floor.
inline float ground_length(const Vec3& v) { return std::sqrt(square(v.x()) + square(v.z())); }

/// `v` at unit length, or `fallback` where it is too short to have a direction.
inline Vec3 unit_or(const Vec3& v, const Vec3& fallback) {
  const float length_squared = v.squaredNorm();
  return length_squared > 1e-14F ? Vec3(v * (1 / std::sqrt(length_squared))) : fallback;
}

/// The nearest whole number, held within a billion either way. Unlike std::lround it is inlined.
inline int nearest_int(double value) {
  return static_cast<int>(std::copysign(std::min(1e9, std::abs(value) + 0.5), value));
}

/// `angle` moved by whole turns into [-pi, pi].
inline float wrap_angle(float angle) {
  return angle - 2 * kPi * static_cast<float>(nearest_int(angle * (0.5F / kPi)));
}

struct SineAndCosine {
  float sine;
  float cosine;
};

/// Each to within 3e-7, for |angle| < 1000. Unlike the C library's it gives the same bits on every system,
/// and MinGW's is several times slower.
inline SineAndCosine sine_and_cosine(float angle) {
  float sign = 1;
  if (std::abs(angle) > kPi / 2) {
    const double half_turns = std::floor(angle * std::numbers::inv_pi + 0.5);
    angle = static_cast<float>(angle - half_turns * std::numbers::pi);
    sign = std::floor(half_turns / 2) == half_turns / 2 ? 1 : -1;
  }
  // Taylor's series, in two halves that the processor works on at once.
  const float s = angle * angle;
  const float s3 = s * s * s;
  const float odd =
      s * (-1.0F / 6 + s * (1.0F / 120)) + s3 * (-1.0F / 5040 + s * (1.0F / 362880 - s * (1.0F / 39916800)));
  const float even =
      s * (-0.5F + s * (1.0F / 24)) +
      s3 * ((-1.0F / 720 + s * (1.0F / 40320)) + s * s * (-1.0F / 3628800 + s * (1.0F / 479001600)));
  return {sign * (angle + angle * odd), sign * (1 + even)};
}

/// std::atan2 to within 4e-7 radians, and 0 at the origin. It has no branches, so that loops over it
/// are vectorised, and gives the same bits with every C library.
inline float arctangent(float y, float x) {
  const float run = std::abs(x);
  const float rise = std::abs(y);
  const float t = std::min(run, rise) / std::max(std::max(run, rise), 1e-30F);
  const float s = t * t;
  // Abramowitz and Stegun, Handbook of Mathematical Functions, 4.4.49. The terms are paired by Estrin's
  // scheme, so that the processor works on several at once.
  const float s2 = s * s;
  const float low = (-0.3333314528F + 0.1999355085F * s) + s2 * (-0.1420889944F + 0.1065626393F * s);
  const float high = (-0.0752896400F + 0.0429096138F * s) + s2 * (-0.0161657367F + 0.0028662257F * s);
  const float series = low + (s2 * s2) * high;
  float angle = t + t * s * series;
  angle = rise > run ? kPi / 2 - angle : angle;
  angle = x < 0 ? kPi - angle : angle;
  return y < 0 ? -angle : angle;
}

}  // namespace posebake
