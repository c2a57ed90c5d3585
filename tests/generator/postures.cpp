#include "generator/postures.hpp"

#include <map>

#include "generator/footwork.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake::generator {
namespace {

Vec3 beside(Side side, float y, float z) { return {0.11F * outwards(side), y, z}; }

void stand(Poser& pose, const Vec3& hips, float lean_deg) {
  pose.hips() = hips + Vec3(0.01F * std::sin(1.4F * pose.time), 0, 0);
  pose.turn(Bone::Hips, Vec3::UnitX(), lean_deg);
  for (const Side side : kSides) {
    pose.stand(side, beside(side, kStandingAnkle, 0));
    pose.arm(side, 70, 15 * std::sin(2 * pose.time), 0, 30);
  }
}

/// Moves each frame so that the joint of `pivot`, on both sides together, stays at `height` over the origin.
Motion resting_on(Motion motion, Bone pivot, float height) {
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose pose = world_pose(motion, frame);
    motion.hips[frame] += Vec3(0, height, 0) - midpoint(pose.position[pivot], pose.position[mirrored(pivot)]);
  }
  motion.contacts.clear();
  return motion;
}

/// Each foot in turn goes two treads on, and the hips follow the middle of both.
void climb(Poser& pose, const std::vector<Vec3>& treads, float step_s) {
  const auto foot = [&](Side side, float time) {
    Vec3 place = treads.front();
    for (int step = index_of(side); step < size_of(treads); step += 2) {
      const float swing = std::clamp(((time - 1) / step_s - static_cast<float>(step)) / 0.75F, 0.0F, 1.0F);
      const Vec3& goal = treads[std::min(step + 1, size_of(treads) - 1)];
      place = Vec3(0, mix(place.y(), goal.y(), ease(0, 0.7F, swing)) + 0.07F * square(std::sin(kPi * swing)),
                   mix(place.z(), goal.z(), ease(0, 1, swing)));
    }
    return beside(side, place.y() + kStandingAnkle, place.z());
  };
  pose.hips().setZero();
  for (int sample = -10; sample <= 10; ++sample) {
    const float time = pose.time + 0.05F * step_s * static_cast<float>(sample);
    const Vec3 left = foot(Side::Left, time);
    const Vec3 right = foot(Side::Right, time);
    pose.hips() += Vec3(0, std::min(left.y(), right.y()) + 0.71F, (left.z() + right.z()) / 2) / 21;
  }
  for (const Side side : kSides) pose.stand(side, foot(side, pose.time));
  pose.hang_arms();
}

Motion stairs(int steps, float rise, float run, int frames) {
  std::vector<Vec3> treads{Vec3::Zero(), {0, 0, 0.3F}};
  for (int step = 0; step < steps; ++step) treads.emplace_back(treads.back() + Vec3(0, rise, run));
  return animate(frames, [&](Poser& pose) { climb(pose, treads, 0.7F); });
}

void kneel(Poser& pose, float lean_deg) {
  pose.hips().y() = 0.47F;
  pose.turn(Bone::Hips, Vec3::UnitX(), lean_deg);
  for (const Side side : kSides) {
    pose.turn(on(side, Bone::LeftUpperLeg), Vec3::UnitX(), -lean_deg)
        .turn(on(side, Bone::LeftLowerLeg), Vec3::UnitX(), 95);
    pose.arm(side, 90, lean_deg, 0, 12);
  }
}

void backflip(Poser& pose) {
  constexpr float kAir = 0.66F;
  constexpr float kSpeed = kGravity * kAir / 2;
  constexpr float kPush = 0.16F;
  const float flown = std::clamp((pose.time - 2) / kAir, 0.0F, 1.0F);
  const float grounded =
      std::abs(pose.time - 2 - kAir / 2) - kAir / 2;  // Seconds from the nearer end of the flight.
  const float pushing = std::min(grounded, kPush);
  const float crouch =
      (kSpeed * pushing - kSpeed / (2 * kPush) * square(pushing)) * ease(0.9F, kPush, grounded);
  if (grounded >= 0) return stand(pose, {0, 0.86F - crouch, 0}, 0);
  stand(pose, {0, 0.86F - 0.35F * square(std::sin(kPi * flown)), 0}, 0);
  pose.turn(Bone::Hips, Vec3::UnitX(), -360 * ease(0, 1, flown)).hips().y() =
      0.86F + kSpeed * kAir * flown * (1 - flown);
}

/// Stands, goes over onto the hands, and stays there.
Motion handstand() {
  Motion motion = animate(300, [](Poser& pose) {
    pose.turn(Bone::Hips, Vec3::UnitX(), 180 * ease(2, 3, pose.time));
    for (const Side side : kSides) pose.arm(side, mix(75, -88, ease(1.2F, 2, pose.time)), 0, 0, 12);
  });
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const WorldPose pose = world_pose(motion, frame);
    motion.hips[frame].y() -=
        std::min({pose.position[Bone::LeftFoot].y() - kStandingAnkle,
                  pose.position[Bone::LeftHand].y() - 0.03F, motion.hips[frame].y() - 0.2F});
  }
  motion.contacts.clear();
  return motion;
}

}  // namespace

Motion posture(const std::string& name) {
  if (name == "stairs") return stairs(8, 0.17F, 0.28F, 270);
  if (name == "box") return stairs(1, 0.3F, 0.35F, 420);
  if (name == "handstand") return handstand();
  if (name == "push-ups") {
    const auto push = [](Poser& pose) {
      const float down = square(std::sin(2 * pose.time));
      pose.turn(Bone::Hips, Vec3::UnitX(), 72 + 6 * down);
      for (const Side side : kSides) pose.arm(side, 90, 70 - 42 * down, 0, 10 + 85 * down);
    };
    return resting_on(animate(180, push), Bone::LeftHand, 0.03F);
  }
  const std::map<std::string, std::function<void(Poser&)>> poses{
      {"seated",
       [](Poser& pose) {
         stand(pose, {0, 0.5F, -0.4F}, -5);
       }},
      {"kneeling", [](Poser& pose) { kneel(pose, 3 * std::sin(pose.time)); }},
      {"crawl", [](Poser& pose) { kneel(pose, 78 + std::sin(pose.time)); }},
      {"bent over",
       [](Poser& pose) {
         stand(pose, {0, 0.85F, -0.15F}, 65 + 6 * std::sin(pose.time));
       }},
      {"lying",
       [](Poser& pose) {
         pose.turn(Bone::Hips, Vec3::UnitX(), -90).hips().y() = 0.09F,
                                              pose.arm(Side::Left, 60, 0, 0, 40 + 20 * std::sin(pose.time));
       }},
      {"backflip", backflip},
      {"spin",
       [](Poser& pose) {
         const float turning = std::max(0.0F, pose.time - 2);
         stand(pose, {0, 0.87F, 0}, 0);
         pose.turn(Bone::Hips, Vec3::UnitY(), 1440 * (turning < 0.5F ? square(turning) : turning - 0.25F));
       }},
      {"bike", [](Poser& pose) {
         pose.turn(Bone::Hips, Vec3::UnitX(), 30).hips().y() = 0.85F;
         for (const Side side : kSides) {
           pose.stand(side, beside(side, 0.3F + 0.17F * outwards(side) * std::cos(6 * pose.time),
                                   0.2F + 0.17F * outwards(side) * std::sin(6 * pose.time)));
           pose.arm(side, 85, 70, 0, 25);
         }
       }}};
  return animate(180, poses.at(name));
}

Motion kicks(double fps) {
  return animate(
      nearest_int(5 * fps),
      [](Poser& pose) {
        stand(pose, {0, 0.86F, 0}, 0);
        const float phase = std::clamp((std::fmod(pose.time, 1.0F) - 0.4F) / 0.25F, 0.0F, 1.0F);
        pose.turn(Bone::RightUpperLeg, Vec3::UnitX(), -50 * square(std::sin(kPi * phase)));
      },
      fps);
}

}  // namespace posebake::generator
