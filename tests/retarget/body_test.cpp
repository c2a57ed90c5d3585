// A motion on a figure with flesh.
#include "generator/figure.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/retarget/scene.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/rigs.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::Build;
using generator::Ellipsoid;

struct Figure {
  explicit Figure(const Build& build, const Rig& bare = shaped_rig(0.9F))
      : rig(avatar_from(glb_of(generator::with_figure(bare, build)))),
        flesh(generator::flesh_of(bare, build)) {}

  /// The lowest level of a wrist, a palm or a forearm's middle in the trunk, the head or a thigh.
  float arm_level(const Motion& motion, int frame) const {
    const WorldPose pose = body_pose(motion, frame);
    float least = 1e9F;
    for (const Ellipsoid& part : flesh) {
      if (part.bone > Bone::Head && on(Side::Left, part.bone) != Bone::LeftUpperLeg) continue;
      for (const Side side : kSides) {
        const Limb arm{side, false};
        const Vec3& wrist = pose.position[arm.extremity()];
        for (const Vec3& point : {wrist, midpoint(wrist, pose.position[arm.lower()]),
                                  Vec3(wrist + pose.rotation[arm.extremity()] * (0.06F * arm.along()))})
          least = std::min(least, part.level(pose, point));
      }
    }
    return least;
  }

  int frames_inside(const Motion& motion) const {
    return total_length(
        spans_where(motion.frames(), [&](int frame) { return !(arm_level(motion, frame) >= 1); }));
  }

  Rig rig;
  std::vector<Ellipsoid> flesh;
};

RetargetOptions without(bool RetargetOptions::*part) {
  RetargetOptions options;
  options.*part = false;
  return options;
}

/// Bends an arm of a standing figure until its wrist is at `place`, with the elbow down and out.
void reach(Motion& motion, Side side, const Vec3& place) {
  const Limb arm{side, false};
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const LimbPose pose = limb_pose(motion, frame, arm);
    const Vec3 target = pose.upper.conjugate() * (place - pose.root);
    const Vec3& upper = motion.skeleton.offset[arm.lower()];
    const Vec3& lower = motion.skeleton.offset[arm.extremity()];
    const float bend = kPi - std::acos((upper.squaredNorm() + lower.squaredNorm() - target.squaredNorm()) /
                                       (2 * upper.norm() * lower.norm()));
    motion.rotation(frame, arm.lower()) = turn_about(arm.hinge(), bend);
    motion.rotation(frame, arm.upper()) *=
        shortest_turn((upper + turn_about(arm.hinge(), bend) * lower).normalized(), target.normalized());
    REQUIRE((limb_pose(motion, frame, arm).end - place).norm() < 0.001F);
  }
}

float wrist_shake(const std::function<Vec3(int)>& wrist, int frames) {
  float sum = 0;
  for (int frame = 1; frame + 1 < frames; ++frame)
    sum += (wrist(frame - 1) - 2 * wrist(frame) + wrist(frame + 1)).norm();
  return sum;
}

Rig wide_shouldered() {
  Skeleton skeleton = t_pose_skeleton(shaped_rig(0.9F));
  for (const Side side : kSides) skeleton.offset[on(side, Bone::LeftUpperArm)].x() *= 1.7F;
  return rig_of(skeleton);
}

TEST_CASE("arms stay out of a stout body with a big head, and move no more than they must") {
  const Figure figure({.girth = 1.6F, .head = 1.8F});
  const Motion dance = animate(180, [](Poser& pose) {
    stand_still(pose);
    pose.arm(Side::Left, 90, 12 * std::sin(4 * pose.time), 20, 10);
    pose.arm(Side::Right, -80 * std::sin(1.5F * pose.time), 10, 0, 30);
  });
  const Motion plain = retarget(dance, figure.rig, {.collisions = false, .touches = false});
  REQUIRE(figure.frames_inside(plain) > 20);

  Notes notes;
  const Motion fitted = retarget(dance, figure.rig, {}, {}, {}, &notes);
  CHECK(figure.frames_inside(fitted) == 0);
  CHECK(std::ranges::count(notes, "arms_moved", &Note::kind) == 1);
  CHECK(std::ranges::count(notes, "still_inside", &Note::kind) == 0);
  for (const Bone bone : {Bone::LeftUpperArm, Bone::RightUpperArm, Bone::LeftLowerArm, Bone::RightLowerArm}) {
    CHECK(worst_error_deg(fitted, plain, bone) < 45);
    CHECK(largest_step_deg(fitted, bone) < largest_step_deg(plain, bone) + 3);
  }
  CHECK(worst_error_deg(fitted, plain, Bone::Head) < 0.01F);
}

TEST_CASE("arms that are clear of the body are left exactly as they were") {
  const Figure figure({});
  const Motion waving = animate(30, [](Poser& pose) {
    stand_still(pose);
    for (const Side side : kSides) pose.arm(side, 20 * pose.time, 10, 0, 20);
  });
  CHECK(worst_pose_error(retarget(waving, figure.rig),
                         retarget(waving, figure.rig, without(&RetargetOptions::collisions))) == 0);
}

TEST_CASE("a clap meets on wider shoulders") {
  const Figure figure({}, wide_shouldered());
  Motion clap = animate(30, stand_still);
  for (const Side side : kSides) reach(clap, side, {0.035F * outwards(side), 1.2F, 0.36F});
  const auto gap = [&](const RetargetOptions& options) {
    const Motion motion = retarget(clap, figure.rig, options);
    return (position_of(motion, 15, Bone::LeftHand) - position_of(motion, 15, Bone::RightHand)).norm();
  };
  CHECK(gap(without(&RetargetOptions::touches)) > 0.25F);
  CHECK_NEAR(gap({}), 0.07, 0.01);
}

TEST_CASE("a hand that rests on the hip rests on the figure's own hip") {
  const Figure figure({.girth = 0.8F}, wide_shouldered());
  Motion akimbo = animate(30, stand_still);
  reach(akimbo, Side::Left, {0.22F, 1.06F, 0.02F});
  CHECK(figure.arm_level(retarget(akimbo, figure.rig, without(&RetargetOptions::touches)), 15) > 2);
  CHECK_NEAR(figure.arm_level(retarget(akimbo, figure.rig), 15), 1.35, 0.35);
}

TEST_CASE("big shoes stand side by side") {
  const Figure figure({.shoe = 2.8F});
  const Motion close = animate(20, [](Poser& pose) {
    stand_still(pose);
    for (const Side side : kSides) pose.stand(side, {0.06F * outwards(side), 0.075F, 0});
  });
  const auto apart = [&](const RetargetOptions& options) {
    const Motion motion = retarget(close, figure.rig, options);
    return position_of(motion, 10, Bone::LeftFoot).x() - position_of(motion, 10, Bone::RightFoot).x();
  };
  const float shoes = 2 * figure.flesh[5].radii.x();
  REQUIRE(figure.flesh[5].bone == Bone::LeftFoot);
  CHECK(apart(without(&RetargetOptions::feet_gap)) < shoes - 0.01F);
  CHECK_NEAR(apart({}), shoes + 0.015, 0.017);
}

TEST_CASE("no vertex of a long shoe goes under the floor") {
  const Figure figure({.shoe = 2});
  const Motion tiptoe = animate(20, [](Poser& pose) {
    stand_still(pose);
    pose.hips().y() += 0.04F;
    for (const Side side : kSides)
      pose.turn(on(side, Bone::LeftFoot), Vec3::UnitX(), 17)
          .turn(on(side, Bone::LeftToes), Vec3::UnitX(), -17);
  });
  const auto lowest = [&](const RetargetOptions& options) {
    const WorldPose pose = body_pose(retarget(tiptoe, figure.rig, options), 10);
    float least = 1e9F;
    for (const Vertex& vertex : figure.rig.mesh->vertices) {
      if (vertex.nodes[0] != figure.rig.node_of[Bone::LeftFoot]) continue;
      const Vec3 from_ankle = vertex.position - figure.rig.node(Bone::LeftFoot).position;
      least =
          std::min(least, (pose.position[Bone::LeftFoot] + pose.rotation[Bone::LeftFoot] * from_ankle).y());
    }
    return least;
  };
  CHECK(lowest(without(&RetargetOptions::soles)) < -0.015F);
  CHECK_NEAR(lowest({}), 0.003, 0.007);
}

TEST_CASE("two people who shake hands do so on avatars of different sizes") {
  std::array<Motion, 2> people{animate(30, stand_still), animate(30, stand_still)};
  for (Motion& person : people) reach(person, Side::Right, {0, 1.1F, 0.35F});
  const Quat about_turn = turn_about(Vec3::UnitY(), kPi);
  for (int frame = 0; frame < 30; ++frame) {
    people[1].hips[frame] = about_turn * people[1].hips[frame] + Vec3(0, 0, 0.8F);
    people[1].rotation(frame, Bone::Hips) = about_turn * people[1].rotation(frame, Bone::Hips);
  }
  people[1].contacts.clear();
  const Figure tall({}, shaped_rig(1.05F));
  const Figure small({}, shaped_rig(0.75F));
  const auto apart = [&](const std::vector<Staging>& stagings) {
    return (position_of(retarget(people[0], tall.rig, {}, {}, stagings[0]), 15, Bone::RightHand) -
            position_of(retarget(people[1], small.rig, {}, {}, stagings[1]), 15, Bone::RightHand))
        .norm();
  };
  CHECK(apart({{}, {}}) > 0.22F);
  CHECK_NEAR(apart(stage_together(
                 std::vector<Actor>{{people.data(), &tall.rig, {0, 30}}, {&people[1], &small.rig, {0, 30}}})),
             0.1, 0.03);
}

TEST_CASE("reduced keys add no shake to calm arms") {
  const Motion calm = animate(150, [](Poser& pose) {
    stand_still(pose);
    pose.turn(Bone::Spine, Vec3::UnitY(), 4 * std::sin(2.3F * pose.time));
    pose.arm(Side::Left, 40 + 3 * std::sin(4.1F * pose.time), 8 * std::sin(5.3F * pose.time), 0,
             25 + 6 * std::sin(3.1F * pose.time));
  });
  const Motion exact = retarget(calm, stock_mmd_rig());
  const auto shake = [&](const Settings& settings) {
    const Played played = play_with_babylon(written(calm, "vmd", settings), stock_mmd_rig(), calm.frames());
    return wrist_shake([&](int frame) { return played[frame].at("LeftHand"); }, calm.frames()) /
           wrist_shake([&](int frame) { return position_of(exact, frame, Bone::LeftHand); }, calm.frames());
  };
  CHECK(shake({}) < 1.25F);
  CHECK(shake({}) < shake(settings_with({"keys.steady=false"})));
}

}  // namespace
}  // namespace posebake::test
