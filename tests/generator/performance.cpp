#include "generator/performance.hpp"

#include "generator/footwork.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/two_bone.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake::generator {
namespace {

constexpr float kDanceSeconds = 12;

Footwork dance_steps() {
  Footwork steps(Vec3::Zero(), 0, 0.775F);
  steps.wait(0.5F);
  for (const Vec3& place :
       {Vec3(0.3F, 0, 0), Vec3(0.3F, 0, 0.35F), Vec3(0.1F, 0, 0.7F), Vec3(-0.2F, 0, 0.5F)}) {
    const Side first = place.x() > 0.2F ? Side::Left : Side::Right;
    steps.step(first, place, 0, 0.45F);
    steps.step(opposite(first), place, 0, 0.45F);
  }
  for (int part = 1; part <= 5; ++part) {
    const float share = static_cast<float>(part) / 5;
    for (const Side side : kSides) steps.step(side, Vec3(-0.2F, 0, 0.5F) * (1 - share), 360 * share, 0.4F);
  }
  steps.wait(0.4F);
  steps.jump(0.45F);
  return steps;
}

void dance_above_the_hips(Poser& pose, float time) {
  const auto wave = [&](float beats, float phase) {
    return std::sin(2 * kPi * (beats * time / kDanceSeconds + phase));
  };
  for (const Bone bone : {Bone::Spine, Bone::Chest, Bone::UpperChest}) {
    pose.turn(bone, Vec3::UnitY(), 8 * wave(5, 0))
        .turn(bone, Vec3::UnitZ(), 4 * wave(7, 0.2F))
        .turn(bone, Vec3::UnitX(), 3 * wave(3, 0));
  }
  for (const Bone bone : {Bone::Neck, Bone::Head}) {
    pose.turn(bone, Vec3::UnitY(), 14 * wave(4, 0.1F)).turn(bone, Vec3::UnitX(), 4 * wave(9, 0));
  }
  for (const Side side : kSides) {
    const float phase = side == Side::Left ? 0 : 0.37F;
    pose.arm(side, 20 + 50 * wave(6, phase), 25 + 25 * wave(8, phase + 0.3F), 30 * wave(5, phase),
             58 + 56 * wave(11, phase));
  }
}

}  // namespace

Poser& Poser::turn(Bone bone, const Vec3& axis, float angle_deg) {
  motion_.rotation(frame, bone) *= turn_about(axis, radians(angle_deg));
  return *this;
}

void Poser::arm(Side side, float down_deg, float forward_deg, float roll_deg, float bend_deg) {
  const Limb limb{side, false};
  turn(limb.upper(), Vec3::UnitZ(), -outwards(side) * down_deg);
  turn(limb.upper(), limb.hinge(), forward_deg);
  turn(limb.upper(), Vec3::UnitX(), roll_deg);
  turn(limb.lower(), limb.hinge(), bend_deg);
}

void Poser::hang_arms() {
  for (const Side side : kSides) arm(side, 75, 0, 0, 20);
}

void Poser::stand(Side side, const Vec3& ankle, float heading_deg) {
  const Limb limb{side, true};
  const Quat heading = turn_about(Vec3::UnitY(), radians(heading_deg));
  const Vec3 to_ankle = ankle - limb_pose(motion_, frame, limb).root;
  const auto& offset = motion_.skeleton.offset;
  const TwoBoneTurns turns = solve_two_bone(offset[limb.lower()], offset[limb.extremity()], limb.hinge(),
                                            heading.conjugate() * to_ankle, to_ankle.norm());
  const Quat thigh = heading * turns.swing;
  motion_.rotation(frame, limb.upper()) = motion_.rotation(frame, Bone::Hips).conjugate() * thigh;
  motion_.rotation(frame, limb.lower()) = turns.bend;
  motion_.rotation(frame, limb.extremity()) = (thigh * turns.bend).conjugate() * heading;
}

Motion animate(int frames, const std::function<void(Poser&)>& pose, double fps) {
  Motion motion(typical_skeleton(), fps, frames);
  for (int frame = 0; frame < frames; ++frame) {
    Poser poser(motion, frame);
    pose(poser);
  }
  for (const Side side : kSides) {
    const auto ankle = [&](int frame) {
      return limb_pose(motion, std::clamp(frame, 0, frames - 1), {side, true}).end;
    };
    const auto stands = [&](int frame) {
      return ankle(frame).y() < kStandingAnkle + 1e-4F && ((ankle(frame - 1) - ankle(frame)).norm() < 1e-5F ||
                                                           (ankle(frame + 1) - ankle(frame)).norm() < 1e-5F);
    };
    for (const Span span : spans_where(frames, stands)) {
      if (span.length() > 1) motion.contacts.push_back({on(side, Bone::LeftFoot), span, ankle(span.begin)});
    }
  }
  return motion;
}

Motion dance(double seconds, double fps) {
  const Footwork steps = dance_steps();
  return animate(
      nearest_int(seconds * fps),
      [&](Poser& pose) {
        const auto time = static_cast<float>(std::fmod(pose.frame / fps, kDanceSeconds));
        steps.pose(pose, time);
        dance_above_the_hips(pose, time);
      },
      fps);
}

Motion walk(const std::vector<Vec3>& corners) {
  const auto heading_of = [&](int leg) {
    const Vec3 way = corners[leg + 1] - corners[leg];
    return std::atan2(way.x(), way.z());
  };
  float heading = heading_of(0);
  Footwork steps(corners.front(), degrees(heading), 0.75F);
  steps.wait(0.4F);
  Side side = Side::Left;
  for (int leg = 0; leg + 1 < size_of(corners); ++leg) {
    heading += wrap_angle(heading_of(leg) - heading);
    const int count = std::max(1, nearest_int((corners[leg + 1] - corners[leg]).norm() / 0.4F));
    for (int step = 1; step <= count + 1; ++step, side = opposite(side)) {
      const float share = static_cast<float>(std::min(step, count)) / static_cast<float>(count);
      steps.step(side, mix(corners[leg], corners[leg + 1], share), degrees(heading), 0.55F);
    }
  }
  steps.wait(0.6F);
  return animate(nearest_int(steps.duration() * 30), [&](Poser& pose) {
    steps.pose(pose, pose.time);
    pose.hang_arms();
  });
}

}  // namespace posebake::generator
