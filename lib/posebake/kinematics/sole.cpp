#include "posebake/kinematics/sole.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {

float Sole::skin_depth(const Vec3& up, const Vec3& toes_up) const {
  float lowest = 0;
  for (const Vec3& point : skin->foot) lowest = std::min(lowest, up.dot(point));
  const float joint = up.dot(toe_joint);
  for (const Vec3& point : skin->toes) lowest = std::min(lowest, joint + toes_up.dot(point));
  return -lowest;
}

POSEBAKE_FLATTEN void Sole::fit(float room, bool toes_bend, Quat& foot, Quat& toes) const {
  const float allowed = std::max(room, ankle_height()) + 1e-4F * ankle_height();
  if (depth(foot, toes) <= allowed) return;

  const Quat flat = aimed(foot, Vec3::UnitY(), Vec3::UnitY());
  // The smallest share of the way to flat at which `reach(share)` is allowed: by halving, and then along a
  // line.
  const auto least_share = [&](const auto& reach) {
    std::array<float, 2> shares{0, 1};
    std::array<float, 2> excess{reach(0.0F) - allowed, ankle_height() - allowed};
    if (excess[0] <= 0) return 0.0F;
    for (int step = 0; step < 3; ++step) {
      const float middle = (shares[0] + shares[1]) / 2;
      const float over = reach(middle) - allowed;
      shares[over > 0 ? 0 : 1] = middle;
      excess[over > 0 ? 0 : 1] = over;
    }
    return mix(shares[0], shares[1], std::min(1.0F, excess[0] / (excess[0] - excess[1])));
  };
  const Quat tilted = foot;
  const float foot_share = least_share([&](float share) {
    const Quat tried = blend(tilted, flat, share);
    return depth(tried, toes_bend ? flat : tried);
  });
  foot = blend(tilted, flat, foot_share);
  if (!toes_bend) {
    toes = foot;
    return;
  }
  const Quat loose = foot * tilted.conjugate() * toes;
  toes = blend(loose, flat, least_share([&](float share) { return depth(foot, blend(loose, flat, share)); }));
}

}  // namespace posebake
