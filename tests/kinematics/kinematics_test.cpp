#include <Eigen/Cholesky>

#include "posebake/edit/mirror.hpp"
#include "posebake/kinematics/two_bone.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

TEST_CASE("a look-rotation has Z forwards and X square to up") {
  generator::Random random(1);
  CHECK(worst({0, 500}, [&](int) {
          const Vec3 forward = random.vector();
          const Vec3 up = random.vector();
          const Quat turn = look_rotation(forward, up);
          return angle_between(turn * Vec3::UnitZ(), forward) +
                 angle_between(turn * Vec3::UnitX(), up.cross(forward));
        }) < 1e-4F);
}

TEST_CASE("degenerate geometry still gives a rotation") {
  CHECK(look_rotation(Vec3::UnitY(), Vec3::UnitY()).isApprox(turn_about(Vec3::UnitX(), -kPi / 2)));
  CHECK(look_rotation(Vec3::Zero(), Vec3::Zero()).isApprox(Quat::Identity()));
  CHECK(triangle_normal(Vec3::Zero(), Vec3::UnitX(), 2 * Vec3::UnitX()).isZero());
  for (const int axis : {0, 1, 2}) {
    const Vec3 unit = Vec3::Unit(axis);
    CHECK((shortest_turn(unit, -unit) * unit).isApprox(-unit));
  }
}

TEST_CASE("swing and twist multiply back to the rotation") {
  generator::Random random(2);
  CHECK(worst({0, 500}, [&](int) {
          const Quat turn = random.rotation();
          const Vec3 axis = random.direction();
          const SwingTwist parts = swing_twist(turn, axis);
          return angle_between(parts.swing * parts.twist, turn) + std::abs(parts.swing.vec().dot(axis));
        }) < 1e-4F);
}

TEST_CASE("two-bone IK reaches any target in range, and stops straight at one beyond") {
  generator::Random random(3);
  const Vec3 upper(0.02F, -0.4F, 0);
  const Vec3 lower(-0.03F, -0.4F, -0.05F);
  const auto end = [&](const Vec3& target) -> Vec3 {
    const TwoBoneTurns turns = solve_two_bone(upper, lower, Vec3::UnitX(), target, target.norm());
    return turns.swing * (upper + turns.bend * lower);
  };
  CHECK(worst({0, 500}, [&](int) {
          const Vec3 direction = random.direction();
          const Vec3 target = direction * random.uniform(0.1F, 0.8F);
          return (end(target) - target).norm();
        }) < 1e-4F);
  CHECK_NEAR(end(Vec3(0, -2, 0)).norm(), longest_reach(upper, lower, Vec3::UnitX()), 1e-5);
  CHECK(
      solve_two_bone(Vec3::Zero(), Vec3::Zero(), Vec3::UnitX(), Vec3::Zero(), 0).swing.coeffs().allFinite());
}

TEST_CASE("the middle joint alone is where two-bone IK puts it") {
  generator::Random random(4);
  CHECK(worst({0, 500}, [&](int) {
          const Vec3 upper = Vec3(0, -0.4F, 0) + 0.05F * random.direction();
          const Vec3 lower = 0.4F * random.direction();
          const Vec3 target = Vec3(0, -0.55F, 0) + 0.3F * random.direction();
          const TwoBoneTurns turns = solve_two_bone(upper, lower, Vec3::UnitX(), target, target.norm());
          return (middle_joint(upper, lower, target) - turns.swing * upper).norm();
        }) < 1e-4F);
  CHECK(middle_joint(Vec3::Zero(), Vec3::Zero(), Vec3::Zero()).allFinite());
}

TEST_CASE("a mirror exchanges the sides") {
  const Motion truth = generator::dance(2);
  Motion image = truth;
  mirror(image);
  CHECK(position_of(image, 40, Bone::RightHand)
            .isApprox(mirrored(position_of(truth, 40, Bone::LeftHand)), 1e-5F));
  CHECK(resting_frames(image.contacts, Bone::RightFoot, 60) ==
        resting_frames(truth.contacts, Bone::LeftFoot, 60));
  CHECK(resting_frames(image.contacts, Bone::RightFoot, 60) !=
        resting_frames(truth.contacts, Bone::RightFoot, 60));
}

}  // namespace
}  // namespace posebake::test
