#include "posebake/kinematics/two_bone.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// The limb's squared length is fixed + swinging * cos(bend). Bones need not be square to the hinge.
struct ReachTerms {
  float fixed;
  float swinging;
};

ReachTerms reach_terms(const Vec3& upper, const Vec3& lower, const Vec3& hinge) {
  return {upper.squaredNorm() + lower.squaredNorm() + 2 * upper.dot(hinge) * lower.dot(hinge),
          2 * std::sqrt(upper.cross(hinge).squaredNorm() * lower.cross(hinge).squaredNorm())};
}

}  // namespace

TwoBoneTurns solve_two_bone(const Vec3& upper, const Vec3& lower, const Vec3& hinge, const Vec3& direction,
                            float reach) {
  const ReachTerms terms = reach_terms(upper, lower, hinge);
  Quat bend = Quat::Identity();
  if (terms.swinging > 1e-10F) {
    const float cosine = std::clamp((square(reach) - terms.fixed) / terms.swinging, -1.0F, 1.0F);
    const float wanted = arctangent(std::sqrt(1 - square(cosine)), cosine);
    bend = turn_about(hinge, wanted - angle_about(hinge, upper, lower));
  }
  const Vec3 now = unit_or(upper + bend * lower, Vec3::UnitY());
  return {shortest_turn(now, unit_or(direction, now)), bend};
}

float longest_reach(const Vec3& upper, const Vec3& lower, const Vec3& hinge) {
  const ReachTerms terms = reach_terms(upper, lower, hinge);
  return std::sqrt(std::max(0.0F, terms.fixed + terms.swinging));
}

}  // namespace posebake
