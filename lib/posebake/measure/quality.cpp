#include "posebake/measure/quality.hpp"

#include "posebake/kinematics/joints.hpp"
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

/// The mean distance of the limbs' joints from those that were seen, relative to the hips.
std::optional<double> distance_mm(const PointTracks& joints, const PointTracks& input, const Mat3& tilt) {
  std::vector<Vec3> shifts(joints.frames());
  for (int frame = 0; frame < joints.frames(); ++frame)
    shifts[frame] = joints.middle(frame, Point::LeftHip) - tilt * input.middle(frame, Point::LeftHip);
  Mean distance;
  for (const Limb& limb : kLimbs) {
    for (const Point point : {limb.root(), limb.joint(), limb.end()}) {
      const std::vector<Vec3>& ours = joints.track(point);
      const std::vector<Vec3>& given = input.track(point);
      for (int frame = 0; frame < joints.frames(); ++frame) {
        if (input.is_seen(frame, point))
          distance.add((ours[frame] - shifts[frame] - tilt * given[frame]).norm());
      }
    }
  }
  return distance.times(1000);
}

/// Whether a bone rolls about `along` by over twice the angle whose squared sine is given.
bool rolls(const Quat& before, const Quat& now, const Vec3& along, float squared_sine) {
  const Quat step = before.conjugate() * now;
  const float twist = square(step.vec().dot(along));
  return twist > squared_sine * (twist + square(step.w()));
}

float squared_half_sine(float angle) { return square(sine_and_cosine(std::min(angle, kPi) / 2).sine); }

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

Quality measure_joints(const PointTracks& joints, std::span<const Vec3> origin, const Contacts& standing,
                       const PointTracks* input, const Quat& tilt) {
  const auto pace = static_cast<float>(joints.fps / 30);
  const auto step = [&](const std::vector<Vec3>& track, int frame) -> Vec3 {
    const Vec3 own = track[frame] - track[frame - 1];
    return origin.empty() ? own : Vec3(own + origin[frame] - origin[frame - 1]);
  };
  Mean slide;
  for (const Contact& contact : standing) {
    if (on(Side::Left, contact.part) != Bone::LeftFoot) continue;
    const std::vector<Vec3>& ankle = joints.track(on(*side_of(contact.part), Point::LeftAnkle));
    for (int frame = contact.frames.begin + 1; frame < contact.frames.end; ++frame)
      slide.add(ground_length(step(ankle, frame)));
  }
  Mean shake;
  Mean snaps;
  std::vector<float> bends(joints.frames());
  for (const Limb& limb : kLimbs) {
    const std::array tracks{&joints.track(limb.root()), &joints.track(limb.joint()),
                            &joints.track(limb.end())};
    for (int frame = 0; frame < joints.frames(); ++frame) {
      const Vec3& joint = (*tracks[1])[frame];
      bends[frame] = angle_between(Vec3(joint - (*tracks[0])[frame]), Vec3((*tracks[2])[frame] - joint));
    }
    for (int frame = 1; frame < joints.frames(); ++frame)
      snaps.add(std::abs(bends[frame] - bends[frame - 1]) * pace > kSnap ? 1 : 0);
    for (const std::vector<Vec3>* track : tracks) {
      for (int frame = 2; frame < joints.frames(); ++frame)
        shake.add((step(*track, frame) - step(*track, frame - 1)).norm());
    }
  }
  return {
      .slide_cm_per_s = slide.times(100 * joints.fps),
      .shake_mm_per_frame2 = shake.times(1000 * square(pace)),
      .distance_mm = input == nullptr ? std::nullopt : distance_mm(joints, *input, tilt.toRotationMatrix()),
      .snaps_per_minute = snaps.times(60 * joints.fps * kLimbs.size())};
}

Quality measure_quality(const Motion& motion, const Contacts& standing, const PointTracks* input,
                        const Quat& tilt) {
  Quality quality = measure_joints(joints_of(motion), {}, standing, input, tilt);
  const auto pace = static_cast<float>(motion.fps / 30);
  const int whip_frames = std::max(1, nearest_int(3 * pace));
  const float pop = squared_half_sine(kPop / pace);
  const float whip = squared_half_sine(kWhip * static_cast<float>(whip_frames) / (3 * pace));
  Mean pops;
  Mean whips;
  std::vector<Quat> turns;
  for (const Limb& limb : kLimbs) {
    turns.assign(motion.frames(), Quat::Identity());
    for (Bone above = limb.upper(); above != Bone::Hips;) {
      above = parent_of(above);
      for (int frame = 0; frame < motion.frames(); ++frame)
        turns[frame] = motion.rotation(frame, above) * turns[frame];
    }
    for (const Bone bone : {limb.upper(), limb.lower()}) {
      bool was_whipping = false;
      for (int frame = 0; frame < motion.frames(); ++frame) {
        turns[frame] *= motion.rotation(frame, bone);
        if (frame >= 1) pops.add(rolls(turns[frame - 1], turns[frame], limb.along(), pop) ? 1 : 0);
        if (frame < whip_frames) continue;
        const bool is_whipping = rolls(turns[frame - whip_frames], turns[frame], limb.along(), whip);
        whips.add(is_whipping && !was_whipping ? 1 : 0);
        was_whipping = is_whipping;
      }
    }
  }
  const double bones_a_minute = 60 * motion.fps * 2 * kLimbs.size();
  quality.pops_per_minute = pops.times(bones_a_minute);
  quality.whips_per_minute = whips.times(bones_a_minute);
  return quality;
}

}  // namespace posebake
