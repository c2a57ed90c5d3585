#include "posebake/kinematics/hand_points.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

using Directions = std::array<Vec3, kFingerJoints>;
using Turns = std::array<Quat, kFingerJoints>;

/// The knuckles lie at most this many of the palm's widths from the wrist, and at least the inverse.
constexpr float kLongestPalm = 5;
/// Radians, backwards and towards the palm, for each joint of a finger from the knuckle on.
constexpr std::array<std::array<float, 2>, kFingerJoints> kBendRanges{
    {{radians(-35), radians(100)}, {radians(-5), radians(115)}, {radians(-15), radians(90)}}};
constexpr float kMostSpread = radians(30);
/// A finger that points straight out of the palm shows no spread. This is the weight of none, against 1 for a
/// bone.
constexpr float kNoSpreadWeight = 0.15F;
/// A tendon ties a finger's last joint to the one before, so without a tip it bends by this share of that.
constexpr float kTipShare = 2.0F / 3;
/// Radians. The thumb swings at its base and at its next joint, rolls to oppose the fingers, and bends at its
/// last.
constexpr float kMostThumbSwing = radians(80);
constexpr float kMostOpposition = radians(60);
constexpr std::array<float, 2> kThumbTipRange{radians(-30), radians(90)};
/// A straight thumb shows no roll. This is the weight of none, against the sine of its bend.
constexpr float kNoRollWeight = 0.25F;

constexpr int point_of(int finger, int joint) { return 1 + 4 * finger + joint; }

/// Both work on a left hand in the T-pose: the fingers lie along X, the palm faces down, and the thumb is
/// ahead.
Turns long_finger(const Directions& bones) {
  // The finger's plane is square to the palm, and holds the main axis of its bones as seen from above.
  float along = kNoSpreadWeight;
  float mixed = 0;
  for (const Vec3& bone : bones) {
    if (!bone.allFinite()) continue;
    along += square(bone.x()) - square(bone.z());
    mixed += 2 * bone.x() * bone.z();
  }
  const Quat spread =
      turn_about(-Vec3::UnitY(), std::clamp(arctangent(mixed, along) / 2, -kMostSpread, kMostSpread));
  Turns turns;
  float pitch = 0;
  float bend = 0;
  for (int joint = 0; joint < kFingerJoints; ++joint) {
    const Vec3 bone = spread.conjugate() * bones[joint];
    bend = bone.allFinite() ? wrap_angle(arctangent(-bone.y(), bone.x()) - pitch) : kTipShare * bend;
    pitch += bend = std::clamp(bend, kBendRanges[joint][0], kBendRanges[joint][1]);
    turns[joint] = turn_about(-Vec3::UnitZ(), bend);
  }
  turns[0] = spread * turns[0];
  return turns;
}

Turns thumb(Directions bones) {
  const Vec3 rest = Vec3(1, 0, 1).normalized();
  // At rest it bends across the palm, halfway between down and back.
  const Vec3 hinge = rest.cross(Vec3(Vec3(1, 0, -1).normalized() - Vec3::UnitY())).normalized();
  if (!bones[2].allFinite()) bones[2] = bones[1];
  Quat base = limited(shortest_turn(rest, bones[0]), rest, kMostThumbSwing, 0);
  Vec3 normal = base.conjugate() * (bones[0].cross(bones[1]) + bones[1].cross(bones[2]));
  if (normal.dot(hinge) < 0) normal *= -1;
  base *= turn_about(rest, std::clamp(angle_about(rest, hinge, normal + kNoRollWeight * hinge),
                                      -kMostOpposition, kMostOpposition));
  const Quat middle = limited(shortest_turn(rest, base.conjugate() * bones[1]), rest, kMostThumbSwing, 0);
  const float tip = angle_about(hinge, rest, (base * middle).conjugate() * bones[2]);
  return {base, middle, turn_about(hinge, std::clamp(tip, kThumbTipRange[0], kThumbTipRange[1]))};
}

}  // namespace

std::optional<Quat> palm_turn(const HandPoints& points, Side side) {
  const auto knuckle = [&](int finger) { return points[point_of(finger, 0)]; };
  const Vec3 along = (knuckle(1) + knuckle(2) + knuckle(3) + knuckle(4)) / 4 - points[0];
  const Vec3 thumbwards = knuckle(1) - knuckle(4);
  const float slenderness = along.norm() / thumbwards.norm();
  const bool is_palm = slenderness < kLongestPalm && slenderness > 1 / kLongestPalm;
  if (!is_palm) return std::nullopt;
  const Vec3 left = outwards(side) * along.normalized();
  return frame_from_left(left, thumbwards.normalized().cross(left));
}

float palmwardness(const HandPoints& points, const Quat& palm) {
  float sum = 0;
  for (int finger = 0; finger < kFingerCount; ++finger) {
    const Vec3 line = points[point_of(finger, 2)] - points[point_of(finger, 0)];
    if (line.allFinite()) sum -= (palm.conjugate() * unit_or(line, Vec3::Zero())).y();
  }
  return std::clamp(sum / 2, -1.0F, 1.0F);
}

std::optional<Turns> finger_turns(const HandPoints& points, const Quat& palm, Side side, int finger) {
  Directions bones;
  for (int joint = 0; joint < kFingerJoints; ++joint) {
    const Vec3 bone = points[point_of(finger, joint + 1)] - points[point_of(finger, joint)];
    bones[joint] = palm.conjugate() * bone / bone.norm();
    if (side == Side::Right) bones[joint] = mirrored(bones[joint]);
  }
  if (!bones[0].allFinite() || !bones[1].allFinite()) return std::nullopt;
  Turns turns = finger == 0 ? thumb(bones) : long_finger(bones);
  for (Quat& turn : turns) turn = side == Side::Right ? mirrored(turn) : turn;
  return turns;
}

}  // namespace posebake
