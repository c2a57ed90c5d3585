#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// The forearm's bones cross to turn the palm, so its skin twists about half as far as the hand.
constexpr float kForearmShare = 0.5F;
/// In the T-pose the thumb lies level, and this far forwards of the fingers.
constexpr float kThumbSpread = radians(45);

/// One side's points, in one frame.
class HandPoints {
 public:
  HandPoints(const Capture& capture, Side side, int frame) : capture_(capture), side_(side), frame_(frame) {}

  Vec3 between(Point from, Point to) const {
    return capture_.at(frame_, on(side_, to)) - capture_.at(frame_, on(side_, from));
  }
  /// The least confidence among the wrist and `points`; 0 if the capture lacks one.
  float trust(std::initializer_list<Point> points) const {
    float least = capture_.trust(frame_, on(side_, Point::LeftWrist));
    for (const Point point : points)
      least = capture_.has(on(side_, point)) ? std::min(least, capture_.trust(frame_, on(side_, point))) : 0;
    return least;
  }

 private:
  const Capture& capture_;
  Side side_;
  int frame_;
};

/// The hand's world rotation, with its weight as its length.
Quat seen_hand(const Capture& capture, const Limb& arm, int frame, const Quat& forearm) {
  using enum Point;
  const HandPoints hand(capture, arm.side, frame);
  const auto palm = [&](const Vec3& along, const Vec3& thumbwards, float weight) {
    const Vec3 left = along * outwards(arm.side);
    return weighted(frame_from_left(left, thumbwards.cross(left)), weight);
  };
  if (const Quat turn = tracked(capture, frame, arm.extremity()); turn.squaredNorm() > 0) {
    // A tracker that has lost the hand still reports a wrist, but has nothing to turn it by.
    return capture.traits.has_hands ? weighted(turn, hand.trust({LeftHand})) : turn;
  }
  if (const float weight = hand.trust({LeftIndex, LeftPinky}); weight > 0) {
    return palm(hand.between(LeftWrist, LeftIndex) + hand.between(LeftWrist, LeftPinky),
                hand.between(LeftPinky, LeftIndex), weight);
  }
  if (const float weight = hand.trust({LeftHand, LeftThumb}); weight > 0) {
    return palm(hand.between(LeftWrist, LeftHand), hand.between(LeftWrist, LeftThumb), weight);
  }
  const float weight = hand.trust({LeftHand});
  return weight > 0 ? weighted(aimed(forearm, arm.along(), hand.between(LeftWrist, LeftHand)), weight)
                    : Quat(0, 0, 0, 0);
}

void solve_wrist(const Capture& capture, const Limb& arm, float hertz, Limiter& limiter, Motion& motion) {
  std::vector<Quat> turns(motion.frames());
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const Quat& forearm = motion.rotation(frame, arm.lower());
    turns[frame] = forearm.conjugate() * seen_hand(capture, arm, frame, forearm);
  }
  steady(turns, hertz, capture);
  for (int frame = 0; frame < motion.frames(); ++frame) {
    Quat& forearm = motion.rotation(frame, arm.lower());
    const Quat hand = limiter.joint(frame, forearm, forearm * turns[frame], arm.along(),
                                    limiter.options.wrist_bend_deg, limiter.options.wrist_twist_deg);
    forearm *= turn_about(arm.along(), kForearmShare * twist_angle(forearm.conjugate() * hand, arm.along()));
    motion.rotation(frame, arm.extremity()) = hand;
  }
}

/// How far the thumb (first) and the fingers curl in each frame.
std::array<std::vector<float>, 2> curls(const Capture& capture, const Limb& arm, float hertz,
                                        const Motion& motion) {
  using enum Point;
  std::array<std::vector<float>, 2> angles{std::vector<float>(motion.frames()),
                                           std::vector<float>(motion.frames())};
  std::array<std::vector<float>, 2> weights = angles;
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const HandPoints hand(capture, arm.side, frame);
    weights[0][frame] = hand.trust({LeftHand, LeftThumb});
    weights[1][frame] = hand.trust({LeftHand, LeftHandTip});
    if (weights[0][frame] > 0) {  // It closes towards the fingers, and under the palm.
      const Vec3 thumb =
          motion.rotation(frame, arm.extremity()).conjugate() * hand.between(LeftWrist, LeftThumb);
      angles[0][frame] = std::max(0.0F, kThumbSpread - arctangent(thumb.z(), thumb.dot(arm.along()))) +
                         arctangent(-thumb.y(), ground_length(thumb));
    }
    if (weights[1][frame] > 0)
      angles[1][frame] =
          angle_between(hand.between(LeftWrist, LeftHand), hand.between(LeftHand, LeftHandTip));
  }
  for (const std::size_t part : {0, 1}) steady(angles[part], weights[part], hertz, capture);
  return angles;
}

}  // namespace

void solve_hand(const Capture& capture, Side side, const SolveOptions& options, Limiter& limiter,
                Motion& motion) {
  if (!options.hands.enabled) return;
  const Limb arm{side, false};
  const float hertz = options.orientations.steady ? 2.5F : 0;
  if (capture.has(on(side, Point::LeftHand)) || capture.has(on(side, Point::LeftIndex)) ||
      is_tracked(capture, arm.extremity())) {
    if (!options.orientations.only) solve_wrist(capture, arm, hertz, limiter, motion);
  }
  if (!motion.skeleton.has_fingers) return;

  const auto angles = curls(capture, arm, hertz, motion);
  for (int finger = 0; finger < kFingerCount; ++finger) {
    // Each curls towards the palm, which faces down.
    const Vec3 axis = motion.skeleton.offset[finger_bone(side, finger, 1)].cross(-Vec3::UnitY()).normalized();
    for (int frame = 0; frame < motion.frames(); ++frame) {
      const Quat curl = turn_about(
          axis, std::clamp(angles[finger == 0 ? 0 : 1][frame], 0.0F, radians(options.hands.curl_deg)));
      for (int joint = 0; joint < kFingerJoints; ++joint) {
        const Bone bone = finger_bone(side, finger, joint);
        motion.rotation(frame, bone) = motion.rotation(frame, parent_of(bone)) * curl;
      }
    }
  }
}

}  // namespace posebake
