#include "generator/footwork.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake::generator {
namespace {

constexpr float kCrouchSeconds = 0.6F;

}  // namespace

Footwork::Footwork(const Vec3& start, float heading_deg, float leg) : leg_(leg) {
  for (const Side side : kSides) steps_[side].push_back({-2, -1, print_for(side, start, heading_deg)});
}

Footwork::Print Footwork::print_for(Side side, const Vec3& centre, float heading_deg) {
  const Vec3 aside = turn_about(Vec3::UnitY(), radians(heading_deg)) * Vec3(0.11F * outwards(side), 0, 0);
  return {Vec3(centre.x(), kStandingAnkle, centre.z()) + aside, heading_deg};
}

void Footwork::step(Side side, const Vec3& centre, float heading_deg, float seconds) {
  steps_[side].push_back({end_, end_ + 0.85F * seconds, print_for(side, centre, heading_deg)});
  end_ += seconds;
}

void Footwork::jump(float flight_seconds) {
  flights_.emplace_back(end_ + kCrouchSeconds, end_ + kCrouchSeconds + flight_seconds);
  end_ += flight_seconds + 2 * kCrouchSeconds;
}

Footwork::Print Footwork::foot_at(Side side, float time) const {
  Print foot = steps_[side].front().to;
  for (const Step& step : steps_[side]) {
    if (time <= step.start) break;
    if (time >= step.end) {
      foot = step.to;
      continue;
    }
    const float share = ease(step.start, step.end, time);
    const float lift = 0.09F * std::pow(std::sin(kPi * (time - step.start) / (step.end - step.start)), 1.5F);
    foot = {mix(foot.ankle, step.to.ankle, share) + Vec3(0, lift, 0),
            mix(foot.heading_deg, step.to.heading_deg, share)};
  }
  return foot;
}

float Footwork::rise_at(float time) const {
  for (const auto& [take_off, landing] : flights_) {
    const float outside = std::max(take_off - time, time - landing);
    if (outside <= 0) return kGravity * (time - take_off) * (landing - time) / 2;
    // The crouch meets the flight at its speed, and standing at rest.
    const float speed = kGravity * (landing - take_off) / 2;
    if (outside < kCrouchSeconds) return -speed * outside * square(1 - outside / kCrouchSeconds);
  }
  return 0;
}

void Footwork::pose(Poser& pose, float time) const {
  // The hips follow the feet's mean over half a second.
  Vec3 centre = Vec3::Zero();
  float heading = 0;
  float total = 0;
  for (int tap = -4; tap <= 4; ++tap) {
    const auto weight = static_cast<float>(5 - std::abs(tap));
    for (const Side side : kSides) {
      const Print foot = foot_at(side, time + 0.06F * static_cast<float>(tap));
      centre += weight * foot.ankle;
      heading += weight * foot.heading_deg;
      total += weight;
    }
  }
  const float rise = rise_at(time);
  pose.hips() = {centre.x() / total, kStandingAnkle + leg_ + rise, centre.z() / total};
  pose.turn(Bone::Hips, Vec3::UnitY(), heading / total);
  for (const Side side : kSides) {
    const Print foot = foot_at(side, time);
    pose.stand(side, foot.ankle + Vec3(0, 1.3F * rise * ease(0, 0.1F, rise), 0), foot.heading_deg);
  }
}

}  // namespace posebake::generator
