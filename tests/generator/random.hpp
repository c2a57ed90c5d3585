// Seeded random numbers. The standard distributions differ between libraries, so these are spelt out.
#pragma once

#include <random>

#include "posebake/core/math.hpp"

namespace posebake::generator {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  float uniform(float least, float most) {
    return mix(least, most, static_cast<float>(engine_() >> 8U) / (1U << 24U));
  }
  /// From 0 up to, but not including, `count`.
  int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }

  float normal() {
    const float radius = std::sqrt(-2 * std::log(uniform(1e-7F, 1)));
    return radius * std::cos(uniform(0, 2 * kPi));
  }
  Vec3 vector() { return {normal(), normal(), normal()}; }
  Vec3 direction() { return unit_or(vector(), Vec3::UnitX()); }
  Quat rotation() { return Quat{normal(), normal(), normal(), normal()}.normalized(); }

 private:
  std::mt19937 engine_;
};

}  // namespace posebake::generator
