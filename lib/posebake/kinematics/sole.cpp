#include "posebake/kinematics/sole.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {

Quat flattened(const Quat& foot) { return aimed(foot, Vec3::UnitY(), Vec3::UnitY()); }

void Sole::fit(float room, bool toes_bend, Quat& foot, Quat& toes) const {
  const float allowed = std::max(room, ankle_height()) + 1e-4F * ankle_height();
  if (depth(foot, toes) <= allowed) return;

  const Quat flat = flattened(foot);
  // The smallest share of the way to flat at which `fits` holds.
  const auto least_share = [](const auto& fits) {
    if (fits(0.0F)) return 0.0F;
    float low = 0;
    float high = 1;
    for (int step = 0; step < 8; ++step) {
      const float middle = (low + high) / 2;
      (fits(middle) ? high : low) = middle;
    }
    return high;
  };
  const Quat tilted = foot;
  const float foot_share = least_share([&](float share) {
    const Quat tried = blend(tilted, flat, share);
    return depth(tried, toes_bend ? flat : tried) <= allowed;
  });
  foot = blend(tilted, flat, foot_share);
  if (!toes_bend) {
    toes = foot;
    return;
  }
  const Quat loose = foot * tilted.conjugate() * toes;
  toes = blend(loose, flat,
               least_share([&](float share) { return depth(foot, blend(loose, flat, share)) <= allowed; }));
}

}  // namespace posebake
