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
    // As half angles, whose sines and cosines are the quaternion's parts, so no trigonometry is needed.
    const Eigen::Vector2f wanted(std::sqrt((1 + cosine) / 2), std::sqrt((1 - cosine) / 2));
    Eigen::Vector2f now(terms.swinging / 2 + upper.dot(lower) - upper.dot(hinge) * lower.dot(hinge),
                        hinge.dot(upper.cross(lower)));
    now = now.squaredNorm() > 1e-8F * square(terms.swinging) ? now.normalized() : Eigen::Vector2f(0, 1);
    bend.w() = wanted.dot(now);
    bend.vec() = hinge * (wanted.y() * now.x() - wanted.x() * now.y());
  }
  const Vec3 now = unit_or(upper + bend * lower, Vec3::UnitY());
  return {shortest_turn(now, unit_or(direction, now)), bend};
}

Vec3 middle_joint(const Vec3& upper, const Vec3& lower, const Vec3& target) {
  const float upper_radius2 = square(upper.y()) + square(upper.z());
  const float swinging = 2 * std::sqrt(upper_radius2 * (square(lower.y()) + square(lower.z())));
  const float along =
      std::clamp(target.squaredNorm() - upper.squaredNorm() - lower.squaredNorm() - 2 * upper.x() * lower.x(),
                 -swinging, swinging);
  const float across = std::sqrt((swinging - along) * (swinging + along));
  const float scale = 0.5F / std::max(upper_radius2, 1e-20F);
  const Vec3 end = upper + Vec3(lower.x(), scale * (along * upper.y() - across * upper.z()),
                                scale * (along * upper.z() + across * upper.y()));
  // The shortest turn from one direction to another is two reflections.
  const Vec3 now = unit_or(end, Vec3::UnitY());
  const Vec3 wanted = unit_or(target, now);
  const Vec3 halfway = now + wanted;
  return upper - 2 * upper.dot(halfway) / std::max(halfway.squaredNorm(), 1e-10F) * halfway +
         2 * upper.dot(now) * wanted;
}

float longest_reach(const Vec3& upper, const Vec3& lower, const Vec3& hinge) {
  const ReachTerms terms = reach_terms(upper, lower, hinge);
  return std::sqrt(std::max(0.0F, terms.fixed + terms.swinging));
}

}  // namespace posebake
