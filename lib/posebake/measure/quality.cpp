#include "posebake/measure/quality.hpp"

#include <utility>

#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

constexpr float kPop = radians(45);
constexpr float kWhip = radians(90);
constexpr float kSnap = radians(60);
/// An ankle stands if it moves by under this many m/s over twice this many seconds, which averages out shake,
/// and is at most this many metres above the other.
constexpr float kStandingSpeed = 0.12F;
constexpr float kStandingReach = 0.1F;
constexpr float kStandingHeight = 0.05F;

class Mean {
 public:
  void add(double value) {
    sum_ += value;
    ++count_;
  }
  std::optional<double> times(double factor) const {
    return count_ > 0 ? std::optional(factor * sum_ / static_cast<double>(count_)) : std::nullopt;
  }

 private:
  double sum_ = 0;
  long count_ = 0;
};

void add_distances(const WorldPose& pose, const PointTracks& input, int frame, Mean& distance) {
  const Vec3 shift = midpoint(pose.position[Bone::LeftUpperLeg], pose.position[Bone::RightUpperLeg]) -
                     input.middle(frame, Point::LeftHip);
  for (const Limb& limb : kLimbs) {
    for (const auto& [point, bone] : {std::pair{limb.root(), limb.upper()},
                                      {limb.joint(), limb.lower()},
                                      {limb.end(), limb.extremity()}}) {
      if (input.is_seen(frame, point))
        distance.add((pose.position[bone] - shift - input.at(frame, point)).norm());
    }
  }
}

float roll_between(const WorldPose& before, const WorldPose& now, const Limb& limb, Bone bone) {
  return std::abs(twist_angle(before.rotation[bone].conjugate() * now.rotation[bone], limb.along()));
}

float bend_of(const WorldPose& pose, const Limb& limb) {
  return angle_between(pose.position[limb.lower()] - pose.position[limb.upper()],
                       pose.position[limb.extremity()] - pose.position[limb.lower()]);
}

std::optional<double> slide_of(const Motion& motion, const Contacts& standing) {
  Mean step;
  for (const Contact& contact : standing) {
    if (on(Side::Left, contact.part) != Bone::LeftFoot) continue;
    const auto ankle = [&](int frame) {
      return limb_pose(motion, frame, {*side_of(contact.part), true}).end;
    };
    for (int frame = contact.frames.begin + 1; frame < contact.frames.end; ++frame)
      step.add(ground_length(ankle(frame) - ankle(frame - 1)));
  }
  return step.times(100 * motion.fps);
}

}  // namespace

Contacts standing_feet(const PointTracks& input, Travel travel) {
  const int reach = input.frames_in(kStandingReach);
  const Vec3 known(1, 1, travel == Travel::NoDepth ? 0 : 1);
  const float furthest = kStandingSpeed * static_cast<float>(2 * reach / input.fps);
  Contacts standing;
  for (const Side side : kSides) {
    const Point ankle = on(side, Point::LeftAnkle);
    const auto stands = [&](int frame) {
      const auto is_near = [&](int other) {
        return input.is_seen(other, ankle) &&
               (input.at(other, ankle) - input.at(frame - reach, ankle)).cwiseProduct(known).norm() <
                   furthest;
      };
      return is_near(frame - reach) && is_near(frame) && is_near(frame + reach) &&
             outwards(side) * input.across(frame, Point::LeftAnkle).y() < kStandingHeight;
    };
    for (const Span span : spans_where(Span{reach, input.frames() - reach}, stands))
      standing.push_back({on(side, Bone::LeftFoot), span});
  }
  return standing;
}

Quality measure_quality(const Motion& motion, const Contacts& standing, const PointTracks* input) {
  const auto pace = static_cast<float>(motion.fps / 30);
  const int whip_frames = std::max(1, nearest_int(3 * pace));
  Mean shake;
  Mean distance;
  Mean pops;
  Mean whips;
  Mean snaps;
  auto is_whipping = PerBone<bool>::filled(false);
  std::vector<WorldPose> recent(std::max(3, whip_frames + 1));
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const auto back = [&](int frames) -> WorldPose& { return recent[(frame - frames) % recent.size()]; };
    const WorldPose& now = back(0) = world_pose(motion, frame);
    if (input != nullptr) add_distances(now, *input, frame, distance);
    for (const Limb& limb : kLimbs) {
      if (frame >= 1) snaps.add(std::abs(bend_of(now, limb) - bend_of(back(1), limb)) * pace > kSnap ? 1 : 0);
      for (const Bone bone : {limb.upper(), limb.lower()}) {
        if (frame >= 1) pops.add(roll_between(back(1), now, limb, bone) * pace > kPop ? 1 : 0);
        if (frame < whip_frames) continue;
        const bool was_whipping =
            std::exchange(is_whipping[bone], roll_between(back(whip_frames), now, limb, bone) * 3 * pace >
                                                 kWhip * static_cast<float>(whip_frames));
        whips.add(is_whipping[bone] && !was_whipping ? 1 : 0);
      }
      for (const Bone bone : {limb.upper(), limb.lower(), limb.extremity()}) {
        if (frame >= 2)
          shake.add((now.position[bone] - 2 * back(1).position[bone] + back(2).position[bone]).norm());
      }
    }
  }
  const double limbs_a_minute = 60 * motion.fps * kLimbs.size();
  return {slide_of(motion, standing), shake.times(1000 * square(pace)), pops.times(2 * limbs_a_minute),
          distance.times(1000),       whips.times(2 * limbs_a_minute),  snaps.times(limbs_a_minute)};
}

}  // namespace posebake
