#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/parts.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// The forearm's bones cross to turn the palm, so its skin twists about half as far as the hand.
constexpr float kForearmShare = 0.5F;
/// In the T-pose the thumb lies level, and this far forwards of the fingers.
constexpr float kThumbSpread = radians(45);

/// Hertz. A tracked hand moves no faster against its forearm.
constexpr float kHandBandwidth = 2.5F;
/// Hertz. A hand of 21 points is seen well enough to follow faster movement, of the wrist and of the fingers.
constexpr float kFingerBandwidth = 5;
/// Hertz. Without smoothing, gaps are still bridged.
constexpr float kUnsmoothedBandwidth = 1000;

/// Radians of bend at the palm from a hand that is still open to a whole fist.
constexpr float kClosingRange = radians(45);
/// Seconds to either side over which that bend must last. A Kinect's finger tip often folds over for a
/// moment.
constexpr float kClosingReach = 0.15F;

/// One side's points, in one frame.
struct PalmPoints {
  Vec3 between(Point from, Point to) const {
    return points.at(frame, on(side, to)) - points.at(frame, on(side, from));
  }
  /// The least among the wrist and `others`; 0 if the layout lacks one.
  float confidence(std::initializer_list<Point> others) const {
    float least = points.confidence_at(frame, on(side, Point::LeftWrist));
    for (const Point point : others)
      least = points.has(on(side, point)) ? std::min(least, points.confidence_at(frame, on(side, point))) : 0;
    return least;
  }

  const PointTracks& points;
  Side side;
  int frame;
};

/// The hand's world rotation.
SeenTurn seen_hand(const Performer& performer, const Limb& arm, int frame, const Quat& forearm) {
  using enum Point;
  const PalmPoints hand{performer.points, arm.side, frame};
  const auto palm = [&](const Vec3& along, const Vec3& thumbwards) {
    const Vec3 left = along * outwards(arm.side);
    return frame_from_left(left, thumbwards.cross(left));
  };
  if (const float weight = performer.orientations.weight_at(frame, arm.extremity()); weight > 0) {
    // A tracker that has lost the hand still reports a wrist, but has nothing to turn it by.
    return {performer.orientations.turn(frame, arm.extremity()),
            weight * (performer.calibration.traits.has_hands ? hand.confidence({LeftHand}) : 1)};
  }
  if (const float weight = hand.confidence({LeftIndex, LeftPinky}); weight > 0)
    return {palm(hand.between(LeftWrist, LeftIndex) + hand.between(LeftWrist, LeftPinky),
                 hand.between(LeftPinky, LeftIndex)),
            weight};
  if (const float weight = hand.confidence({LeftHand, LeftThumb}); weight > 0)
    return {palm(hand.between(LeftWrist, LeftHand), hand.between(LeftWrist, LeftThumb)), weight};
  const float weight = hand.confidence({LeftHand});
  return {weight > 0 ? aimed(forearm, arm.along(), hand.between(LeftWrist, LeftHand)) : forearm, weight};
}

void solve_wrist(Solving& job, const Limb& arm, float hertz) {
  std::vector<SeenTurn> seen(job.performer.frames());
  for (int frame = 0; frame < size_of(seen); ++frame) {
    const Quat& forearm = job.world(frame, arm.lower());
    seen[frame] = seen_hand(job.performer, arm, frame, forearm);
    seen[frame].turn = forearm.conjugate() * seen[frame].turn;
  }
  const std::vector<Quat> turns = steady(seen, hertz, job.performer);
  for (int frame = 0; frame < size_of(seen); ++frame) {
    Quat& forearm = job.world(frame, arm.lower());
    const Quat hand =
        job.limiter.joint(frame, forearm, forearm * turns[frame], arm.along(),
                          job.options.limits.wrist_bend_deg, job.options.limits.wrist_twist_deg);
    forearm *= turn_about(arm.along(), kForearmShare * twist_angle(forearm.conjugate() * hand, arm.along()));
    job.world(frame, arm.extremity()) = hand;
  }
}

/// How far the thumb (first) and the fingers curl in each frame.
std::array<std::vector<float>, 2> curls(const Solving& job, const Limb& arm, float hertz) {
  using enum Point;
  std::array<std::vector<float>, 2> angles{std::vector<float>(job.performer.frames()),
                                           std::vector<float>(job.performer.frames())};
  std::array<std::vector<float>, 2> weights = angles;
  for (int frame = 0; frame < job.performer.frames(); ++frame) {
    const PalmPoints hand{job.performer.points, arm.side, frame};
    weights[0][frame] = hand.confidence({LeftHand, LeftThumb});
    weights[1][frame] = hand.confidence({LeftHand, LeftHandTip});
    if (weights[0][frame] > 0) {  // It closes towards the fingers, and under the palm.
      const Vec3 thumb = job.world(frame, arm.extremity()).conjugate() * hand.between(LeftWrist, LeftThumb);
      angles[0][frame] = std::max(0.0F, kThumbSpread - arctangent(thumb.z(), thumb.dot(arm.along()))) +
                         arctangent(-thumb.y(), ground_length(thumb));
    }
    if (weights[1][frame] > 0)
      angles[1][frame] =
          angle_between(hand.between(LeftWrist, LeftHand), hand.between(LeftHand, LeftHandTip));
  }
  for (const std::size_t part : {0, 1}) steady(angles[part], weights[part], hertz, job.performer);
  return angles;
}

/// A Kinect sees an open hand as bent by up to 60 degrees at the palm, so only a clear and lasting bend
/// closes it.
void open_or_close(Solving& job, Side side, std::vector<float>& bends) {
  const HandOptions& options = job.options.hands;
  blur(bends, kClosingReach * job.performer.fps());
  for (const Bone bone : kAllBones) {
    if (!is_finger(bone) || side_of(bone) != side) continue;
    const Quat open = finger_turn(bone, 0, radians(options.curl_deg));
    const Quat fist = finger_turn(bone, 1, radians(options.curl_deg));
    for (int frame = 0; frame < size_of(bends); ++frame) {
      const float closed = ease(0, kClosingRange, bends[frame] - radians(options.open_deg));
      job.world(frame, bone) =
          job.world(frame, parent_of(bone)) * (closed > 0 ? blend(open, fist, closed) : open);
    }
  }
}

/// A finger that is lost for long relaxes.
void follow_fingers(Solving& job, Side side, float hertz) {
  const Orientations& tracked = job.performer.orientations;
  std::vector<SeenTurn> seen(job.performer.frames());
  for (const Bone bone : kAllBones) {
    if (!is_finger(bone) || side_of(bone) != side) continue;
    const Quat relaxed = finger_turn(bone, 0);
    for (int frame = 0; frame < size_of(seen); ++frame)
      seen[frame] = {relaxed.conjugate() * tracked.turn(frame, bone), tracked.weight(frame, bone)};
    const std::vector<Quat> turns = steady(seen, hertz, job.performer);
    for (int frame = 0; frame < size_of(seen); ++frame)
      job.world(frame, bone) = job.world(frame, parent_of(bone)) * relaxed * turns[frame];
  }
}

}  // namespace

void solve_hand(Solving& job, Side side) {
  const PointTracks& points = job.performer.points;
  const SolveOptions& options = job.options;
  if (!options.hands.enabled) return;
  const Limb arm{side, false};
  if (job.performer.calibration.traits.has_fingers) {
    const float hertz = options.orientations.steady ? kFingerBandwidth : kUnsmoothedBandwidth;
    solve_wrist(job, arm, hertz);
    return follow_fingers(job, side, hertz);
  }
  const float hertz = options.orientations.steady ? kHandBandwidth : 0;
  if (points.has(on(side, Point::LeftHand)) || points.has(on(side, Point::LeftIndex)) ||
      job.performer.orientations.has(arm.extremity())) {
    if (!options.orientations.only) solve_wrist(job, arm, hertz);
  }
  if (!job.skeleton.has_fingers) return;

  auto angles = curls(job, arm, hertz);
  if (options.hands.open_deg > 0) return open_or_close(job, side, angles[1]);
  for (int finger = 0; finger < kFingerCount; ++finger) {
    // Each curls towards the palm, which faces down.
    const Vec3 axis = job.skeleton.offset[finger_bone(side, finger, 1)].cross(-Vec3::UnitY()).normalized();
    for (int frame = 0; frame < job.performer.frames(); ++frame) {
      const Quat curl = turn_about(
          axis, std::clamp(angles[finger == 0 ? 0 : 1][frame], 0.0F, radians(options.hands.curl_deg)));
      for (int joint = 0; joint < kFingerJoints; ++joint) {
        const Bone bone = finger_bone(side, finger, joint);
        job.world(frame, bone) = job.world(frame, parent_of(bone)) * curl;
      }
    }
  }
}

}  // namespace posebake
