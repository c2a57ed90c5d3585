#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/hand_pose.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/solve/steady.hpp"

namespace posebake {
namespace {

/// The forearm's bones cross to turn the palm, so its skin twists about half as far as the hand.
constexpr float kForearmShare = 0.5F;
/// In the T-pose the thumb lies level, and this far forwards of the fingers.
constexpr float kThumbSpread = radians(45);

/// A hand of 21 points has this share of the error of one that a few points show.
constexpr float kFingerErrorShare = 0.4F;
/// A hand that was not seen points this share of the way to where its forearm did about this many seconds
/// ago.
constexpr float kFollowThrough = 0.38F;
constexpr float kFollowSeconds = 0.09F;

/// Radians of bend at the palm from a hand that is still open to a whole fist.
constexpr float kClosingRange = radians(45);
/// Seconds to either side over which that bend must last. A tracked finger tip often folds over for a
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

/// The hand's turn against its forearm.
SeenTurn seen_hand(const Performer& performer, const Limb& arm, int frame, const Quat& forearm) {
  using enum Point;
  const PalmPoints hand{performer.points, arm.side, frame};
  const auto palm = [&](const Vec3& along, const Vec3& thumbwards) {
    const Vec3 left = along * outwards(arm.side);
    return frame_from_left(left, thumbwards.cross(left));
  };
  if (const float weight = performer.orientations.weight_at(frame, arm.extremity()); weight > 0) {
    // A tracker that has lost the hand still reports a wrist, but has nothing to turn it by.
    const bool needs_palm = performer.calibration.has_fingers && !performer.orientations.has_fingers();
    return seen_joint(forearm, performer.orientations.turn(frame, arm.extremity()),
                      weight * (needs_palm ? hand.confidence({LeftHand}) : 1));
  }
  if (const float weight = hand.confidence({LeftIndex, LeftPinky}); weight > 0)
    return seen_joint(forearm,
                      palm(hand.between(LeftWrist, LeftIndex) + hand.between(LeftWrist, LeftPinky),
                           hand.between(LeftPinky, LeftIndex)),
                      weight);
  if (const float weight = hand.confidence({LeftHand, LeftThumb}); weight > 0)
    return seen_joint(forearm, palm(hand.between(LeftWrist, LeftHand), hand.between(LeftWrist, LeftThumb)),
                      weight);
  const float weight = hand.confidence({LeftHand});
  return seen_joint(
      forearm, weight > 0 ? aimed(forearm, arm.along(), hand.between(LeftWrist, LeftHand)) : forearm, weight);
}

/// A wrist cannot be told from its arm. One that gives a little, as if on a spring, looks alive and is no
/// further from the truth than a stiff one.
void follow_through(Solving& job, const Limb& arm) {
  const float catching_up = 1 / (1 + kFollowSeconds * job.performer.fps());
  for (const Span shot : job.performer.shots()) {
    Vec3 behind = job.world(shot.begin, arm.lower()) * arm.along();
    for (int frame = shot.begin; frame < shot.end; ++frame) {
      Quat& hand = job.world(frame, arm.extremity());
      const Vec3 along = hand * arm.along();
      behind = mix(behind, along, catching_up);
      hand = shortest_turn(along, mix(along, behind, kFollowThrough).normalized()) * hand;
    }
  }
}

void solve_wrist(Solving& job, const Limb& arm, float error, float belief) {
  std::vector<SeenTurn> seen(job.performer.frames());
  for (int frame = 0; frame < size_of(seen); ++frame)
    seen[frame] = seen_hand(job.performer, arm, frame, job.world(frame, arm.lower()));
  const std::vector<Vec3> turns = steady(seen, error, job);
  for (int frame = 0; frame < size_of(seen); ++frame) {
    Quat& forearm = job.world(frame, arm.lower());
    const Quat hand =
        job.limiter.joint(frame, forearm, forearm * from_rotation_vector(belief * turns[frame]), arm.along(),
                          job.options.limits.wrist_bend_deg, job.options.limits.wrist_twist_deg);
    forearm *= turn_about(arm.along(), kForearmShare * twist_angle(forearm.conjugate() * hand, arm.along()));
    job.world(frame, arm.extremity()) = hand;
  }
}

/// How far the thumb (first) and the fingers curl in each frame.
std::array<std::vector<float>, 2> curls(const Solving& job, const Limb& arm) {
  using enum Point;
  std::vector<SeenTurn> thumbs(job.performer.frames());
  std::vector<SeenTurn> fingers = thumbs;
  for (int frame = 0; frame < job.performer.frames(); ++frame) {
    const PalmPoints hand{job.performer.points, arm.side, frame};
    thumbs[frame].weight = hand.confidence({LeftHand, LeftThumb});
    fingers[frame].weight = hand.confidence({LeftHand, LeftHandTip});
    if (thumbs[frame].weight > 0) {  // It closes towards the fingers, and under the palm.
      const Vec3 thumb = job.world(frame, arm.extremity()).conjugate() * hand.between(LeftWrist, LeftThumb);
      thumbs[frame].turn.x() = std::max(0.0F, kThumbSpread - arctangent(thumb.z(), thumb.dot(arm.along()))) +
                               arctangent(-thumb.y(), ground_length(thumb));
    }
    if (fingers[frame].weight > 0)
      fingers[frame].turn.x() =
          angle_between(hand.between(LeftWrist, LeftHand), hand.between(LeftHand, LeftHandTip));
  }
  std::array<std::vector<float>, 2> angles;
  for (const std::size_t part : {0, 1}) {
    for (const Vec3& turn : steady(part == 0 ? thumbs : fingers, job.performer.tracker.turn_error, job))
      angles[part].push_back(turn.x());
  }
  return angles;
}

/// With so few points an open hand seems bent by up to 60 degrees at the palm, so only a clear and lasting
/// bend closes it.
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
void follow_fingers(Solving& job, Side side, float error) {
  const Orientations& tracked = job.performer.orientations;
  std::vector<SeenTurn> seen(job.performer.frames());
  for (const Bone bone : kAllBones) {
    if (!is_finger(bone) || side_of(bone) != side) continue;
    const Quat relaxed = finger_turn(bone, 0);
    for (int frame = 0; frame < size_of(seen); ++frame)
      seen[frame] = seen_joint(relaxed, tracked.turn(frame, bone), tracked.weight(frame, bone));
    const std::vector<Vec3> turns = steady(seen, error, job);
    for (int frame = 0; frame < size_of(seen); ++frame)
      job.world(frame, bone) =
          job.world(frame, parent_of(bone)) * relaxed * from_rotation_vector(turns[frame]);
  }
}

}  // namespace

void solve_hand(Solving& job, Side side) {
  const PointTracks& points = job.performer.points;
  const SolveOptions& options = job.options;
  const TrackerModel& tracker = job.performer.tracker;
  const Limb arm{side, false};
  if (job.performer.orientations.has_fingers()) {
    solve_wrist(job, arm, kFingerErrorShare * tracker.turn_error, 1);
    return follow_fingers(job, side, kFingerErrorShare * tracker.turn_error);
  }
  const bool is_seen = points.has(on(side, Point::LeftHand)) || points.has(on(side, Point::LeftIndex)) ||
                       job.performer.orientations.has(arm.extremity());
  if (is_seen && !options.orientations.only)
    solve_wrist(job, arm, tracker.turn_error, job.belief(tracker.hands));
  if (!is_seen && options.orientations.steady) follow_through(job, arm);
  if (!job.skeleton.has_fingers) return;

  auto angles = curls(job, arm);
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
