// What the depth network learns from: captured poses, on other bodies, as a tracker sees them from anywhere.
#pragma once

#include <random>

#include "posebake/interpret/depth_network.hpp"

namespace posebake {

/// In metres with Y up, at 30 frames a second.
using Clip = std::vector<LiftedPose>;

/// The standard's distributions differ between libraries, and these do not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(count)); }
  float between(float low, float high) {
    return mix(low, high, static_cast<float>(engine_() >> 40U) * 0x1p-24F);
  }
  bool chance(float share) { return between(0, 1) < share; }
  /// A nearly normal number with this standard deviation: the sum of four even ones.
  float bell(float deviation) {
    const std::uint64_t bits = engine_();
    const std::uint64_t sum =
        (bits & 0xFFFFU) + (bits >> 16U & 0xFFFFU) + (bits >> 32U & 0xFFFFU) + (bits >> 48U);
    return (static_cast<float>(sum) * 0x1p-16F - 2) * std::numbers::sqrt3_v<float> * deviation;
  }
  Vec3 bell_vector(float deviation) {
    Vec3 vector;
    for (float& value : vector) value = bell(deviation);
    return vector;
  }

 private:
  std::mt19937_64 engine_;
};

struct Example {
  Glance glance;
  std::array<float, kLiftedCount> depths{};  ///< In the glance's unit, and also of the joints that it lacks.
};

class Examples {
 public:
  /// Throws unless there is a frame.
  Examples(std::vector<Clip> clips, std::uint64_t seed);

  Example next();

 private:
  /// The poses before, at and after a frame.
  using Moment = std::array<LiftedPose, 3>;

  Moment captured_moment();
  void take_other_arms(Moment& moment);
  void give_other_body(Moment& moment);
  void put_before_camera(Moment& moment, float distance);
  void add_tracker_errors(Moment& moment);

  std::vector<Clip> clips_;
  std::vector<std::pair<int, int>> frames_;  ///< Each one's clip, and its place in that.
  Dice dice_;
};

}  // namespace posebake
