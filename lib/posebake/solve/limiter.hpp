// Holds joints within human range, and remembers in which frames it had to.
#pragma once

#include <vector>

#include "posebake/core/notes.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

/// Threads may share one as long as each works on frames of its own.
class Limiter {
 public:
  Limiter(const LimitOptions& limits, int frames) : options(limits), held_(frames, 0) {}

  /// The world rotation `child`, held against `parent` to a swing from `axis` and a twist about it.
  Quat joint(int frame, const Quat& parent, const Quat& child, const Vec3& axis, float swing_deg,
             float twist_deg) {
    // Cheap and nearly always true: 1 - x^2/2 + x^4/24 is just above cos x.
    const float half = square(radians(std::min(swing_deg, twist_deg)) / 2);
    if (!options.enabled || std::abs(parent.dot(child)) >= 1 - half / 2 + half * half / 24) return child;
    const Quat local = parent.conjugate() * child;
    const Quat allowed = limited(local, axis, radians(swing_deg), radians(twist_deg));
    note(frame, angle_between(local, allowed));
    return parent * allowed;
  }

  float angle(int frame, float value, float least, float most) {
    if (!options.enabled) return value;
    const float allowed = std::clamp(value, least, most);
    note(frame, std::abs(value - allowed));
    return allowed;
  }

  void note(int frame, float correction) { held_[frame] |= correction > kNotable ? 1 : 0; }

  void add(const Limiter& other) {
    for (std::size_t frame = 0; frame < held_.size(); ++frame) held_[frame] |= other.held_[frame];
  }

  std::vector<Span> held_frames() const {
    return spans_where(static_cast<int>(held_.size()), [&](int frame) { return held_[frame] != 0; });
  }

  const LimitOptions& options;

 private:
  /// A smaller correction is not worth a user's attention.
  static constexpr float kNotable = radians(3);

  std::vector<std::uint8_t> held_;
};

}  // namespace posebake
