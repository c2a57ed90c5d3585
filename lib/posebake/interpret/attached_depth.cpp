#include "posebake/interpret/attached_depth.hpp"

#include "posebake/interpret/lens.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// A keypoint on a rigid part of a typical adult, in metres from the joint that carries the part: to the
/// left, up and forwards.
struct Attached {
  Point point;
  std::array<float, 3> offset;
};

constexpr std::array<Attached, 7> kOnHead{{{Point::Head, {0, 0.17F, 0.03F}},
                                           {Point::Crown, {0, 0.3F, 0.02F}},
                                           {Point::Nose, {0, 0.16F, 0.125F}},
                                           {Point::LeftEye, {0.032F, 0.19F, 0.1F}},
                                           {Point::RightEye, {-0.032F, 0.19F, 0.1F}},
                                           {Point::LeftEar, {0.075F, 0.17F, 0.02F}},
                                           {Point::RightEar, {-0.075F, 0.17F, 0.02F}}}};
constexpr std::array<Attached, 3> kOnFoot{{{Point::LeftAnkle, {0, 0, 0}},
                                           {Point::LeftHeel, {0, -0.05F, -0.05F}},
                                           {Point::LeftToe, {0, -0.06F, 0.14F}}}};
/// How far each point of the hand lies beyond the wrist, in forearms. Nothing shows how the wrist bends in
/// depth.
constexpr std::array<std::pair<Point, float>, 5> kOnHand{{{Point::LeftHand, 0.3F},
                                                          {Point::LeftHandTip, 0.7F},
                                                          {Point::LeftThumb, 0.3F},
                                                          {Point::LeftIndex, 0.4F},
                                                          {Point::LeftPinky, 0.35F}}};
/// How far each point of the trunk lies from the hips towards the shoulders.
constexpr std::array<std::pair<Point, float>, 6> kOnTrunk{{{Point::Pelvis, 0},
                                                           {Point::Spine, 0.5F},
                                                           {Point::Chest, 0.75F},
                                                           {Point::Neck, 1},
                                                           {Point::LeftClavicle, 1},
                                                           {Point::RightClavicle, 1}}};

/// A keypoint's error in metres, and the angle in radians by which a head or a foot is usually turned from
/// rest.
constexpr float kKeypointError = 0.015F;
constexpr float kUsualTurn = 0.5F;
constexpr int kTurnSteps = 3;

/// A keypoint's offset on its part, and its place in the picture in metres.
using Sightline = std::pair<Vec3, Vec3>;

/// The turn near `rest` under which the offsets look most like the places, wherever the part is.
Quat fitted_turn(std::vector<Sightline> seen, const Quat& rest) {
  if (seen.size() < 2) return rest;
  Vec3 mean = Vec3::Zero();
  for (const Sightline& line : seen) mean += line.first / static_cast<float>(seen.size());
  // With the offsets centred, the part's place has no share in the slopes.
  for (Sightline& line : seen) line.first -= mean;
  const Vec3 origin = seen.front().second;
  constexpr float kStiffness = square(kKeypointError / kUsualTurn);
  Quat turn = rest;
  for (int step = 0; step < kTurnSteps; ++step) {
    Mat3 normal = kStiffness * Mat3::Identity();
    Vec3 pull = -kStiffness * rotation_vector(turn * rest.conjugate());
    for (const auto& [offset, place] : seen) {
      const Vec3 turned = turn * offset;
      for (const int axis : {0, 1}) {
        const Vec3 slope = turned.cross(Vec3::Unit(axis));
        normal += slope * slope.transpose();
        pull += slope * (place[axis] - origin[axis] - turned[axis]);
      }
    }
    const Vec3 change = normal.inverse() * pull;
    turn = from_rotation_vector(change / std::max(1.0F, change.norm())) * turn;
  }
  return turn;
}

class FlatBody {
 public:
  FlatBody(const PerPoint<Vec3>& slopes, PerPoint<float>& depths) : slopes_(slopes), depths_(depths) {
    float seen = 0;
    float typical = 0;
    for (std::size_t bone = 0; bone < kSizingBones.size(); ++bone) {
      const float length = (at(kSizingBones[bone].second) - at(kSizingBones[bone].first)).norm();
      if (std::isnan(length)) continue;
      seen += length;
      typical += kTypicalSizingBones[bone];
    }
    metre_ = std::max(seen / typical, 1e-6F);
  }

  Vec3 at(Point point) const { return slopes_[point] * (1 + depths_[point]); }
  Vec3 middle(Point left) const { return midpoint(at(left), at(on(Side::Right, left))); }
  Vec3 across(Point left) const { return at(left) - at(on(Side::Right, left)); }

  /// Gives their depths to the points of a part whose joint is at `depth`. `up` and `left` are its axes at
  /// rest. The points are those of the left side, unless `side` is the right.
  void attach(std::span<const Attached> part, Side side, float depth, const Vec3& up, const Vec3& left) {
    const auto own = [&](Point point) { return side == Side::Right ? on(side, point) : point; };
    std::vector<Sightline> seen;
    for (const auto& [point, offset] : part) {
      if (const Vec3& slope = slopes_[own(point)]; slope.allFinite())
        seen.emplace_back(Vec3(offset.data()), slope * (1 + depth) / metre_);
    }
    const Vec3 hips = unit_or(across(Point::LeftHip), Vec3::UnitX());
    const Quat rest = frame_from_up(unit_or(up, -Vec3::UnitY()), unit_or(left, hips));
    const Quat turn = fitted_turn(std::move(seen), rest);
    for (const auto& [point, offset] : part)
      depths_[own(point)] = depth + metre_ * (turn * Vec3(offset.data())).z();
  }

 private:
  const PerPoint<Vec3>& slopes_;
  PerPoint<float>& depths_;
  float metre_;  ///< As a share of the hips' distance.
};

}  // namespace

PerPoint<float> with_attached_depths(const PerPoint<Vec3>& slopes, PerPoint<float> depths) {
  using enum Point;
  const float hips = (depths[LeftHip] + depths[RightHip]) / 2;
  const float shoulders = (depths[LeftShoulder] + depths[RightShoulder]) / 2;
  for (const auto& [point, share] : kOnTrunk) depths[point] = mix(hips, shoulders, share);
  FlatBody body(slopes, depths);
  body.attach(kOnHead, Side::Left, shoulders, body.middle(LeftShoulder) - body.middle(LeftHip),
              body.across(LeftShoulder));
  for (const Side side : kSides) {
    const Point ankle = on(side, LeftAnkle);
    body.attach(kOnFoot, side, depths[ankle], body.at(on(side, LeftKnee)) - body.at(ankle),
                body.across(LeftHip));
    for (const auto& [point, reach] : kOnHand)
      depths[on(side, point)] = mix(depths[on(side, LeftElbow)], depths[on(side, LeftWrist)], 1 + reach);
  }
  return depths;
}

}  // namespace posebake
