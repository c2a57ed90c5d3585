// A plan of steps and jumps, and the hips and legs that carry it out.
#pragma once

#include "generator/performance.hpp"

namespace posebake::generator {

inline constexpr float kStandingAnkle = 0.075F;

class Footwork {
 public:
  /// `leg` is how far above the ankles the hips are carried.
  Footwork(const Vec3& start, float heading_deg, float leg);

  void wait(float seconds) { end_ += seconds; }
  /// Puts one foot where it stands for a body at `centre`.
  void step(Side side, const Vec3& centre, float heading_deg, float seconds);
  /// A crouch, a flight under gravity, and a landing.
  void jump(float flight_seconds);

  float duration() const { return end_; }
  void pose(Poser& pose, float time) const;

 private:
  struct Print {
    Vec3 ankle;
    float heading_deg;
  };
  struct Step {
    float start;
    float end;
    Print to;
  };

  static Print print_for(Side side, const Vec3& centre, float heading_deg);
  Print foot_at(Side side, float time) const;
  float rise_at(float time) const;

  float leg_;
  float end_ = 0;
  PerSide<std::vector<Step>> steps_;
  std::vector<std::pair<float, float>> flights_;  ///< Take-off and landing.
};

}  // namespace posebake::generator
