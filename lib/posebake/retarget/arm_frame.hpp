// An arm among the volumes of its body, in one frame.
#pragma once

#include "posebake/fit/curve_fit.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/retarget/touches.hpp"

namespace posebake {

/// The places along an arm that are kept out of the body.
enum class Probe : std::uint8_t { Elbow, Forearm, Wrist, Palm, Fingers };
inline constexpr int kProbeCount = 5;
inline constexpr int kMaxVolumes = 10;

/// A change to an arm: a rotation vector at the shoulder, in the chest's axes, and more bend at the elbow.
/// Radians.
using ArmChange = Lanes;

/// Close to the rotation of `vector` for the angles of a correction, and much cheaper.
Quat small_turn(const Vec3& vector);

/// In the chest's axes, as all that follows is.
struct ArmPlace {
  Vec3 shoulder;
  Vec3 hinge;  ///< The elbow's axis.
  EnumArray<Probe, Vec3, kProbeCount> probes;

  ArmPlace changed(const ArmChange& change) const;
  /// How fast `probe` moves along the unit `direction` for each part of a change.
  Lanes gradient(Probe probe, const Vec3& direction) const;
};

/// A probe close to a volume.
struct Nearness {
  Probe probe;
  int volume;
  float depth;  ///< How far the probe's own flesh is inside; negative while it is clear.
};

class BodyFrame {
 public:
  BodyFrame(const WorldPose& pose, const BodyShape& shape);

  /// From world terms.
  Vec3 direction(const Vec3& world) const { return to_chest_ * world; }
  Vec3 point(const Vec3& world) const { return to_chest_ * (world - origin_); }

  Vec3 in_volume(int volume, const Vec3& point) const {
    return placed_[volume].turn * point + placed_[volume].shift;
  }
  FourPoints in_volume(int volume, const FourPoints& points) const {
    const Mat3& turn = placed_[volume].turn;
    FourPoints result;
    for (int axis = 0; axis < 3; ++axis)
      result.col(axis) = turn(axis, 0) * points.col(0) + turn(axis, 1) * points.col(1) +
                         turn(axis, 2) * points.col(2) + placed_[volume].shift[axis];
    return result;
  }
  Vec3 direction_in_volume(int volume, const Vec3& direction) const {
    return placed_[volume].turn * direction;
  }
  Vec3 direction_from_volume(int volume, const Vec3& direction) const {
    return placed_[volume].turn.transpose() * direction;
  }

  PerSide<ArmPlace> arms;

 private:
  struct Placed {
    Mat3 turn;
    Vec3 shift;
  };
  Quat to_chest_;
  Vec3 origin_;
  std::array<Placed, kMaxVolumes> placed_;
};

/// Finds where one arm is in the body.
class ArmTester {
 public:
  ArmTester(const Skeleton& skeleton, const BodyShape& shape, Side side);

  /// Replaces `found` by the probes that are less than `reach` from touching a volume.
  void find(const BodyFrame& body, const ArmPlace& arm, float reach, std::vector<Nearness>& found) const;
  /// The direction in which a probe leaves its volume soonest.
  Vec3 way_out(const BodyFrame& body, const ArmPlace& arm, const Nearness& near) const;
  /// How far it must go along the unit `direction` instead.
  float exit_along(const BodyFrame& body, const ArmPlace& arm, const Nearness& near,
                   const Vec3& direction) const;
  /// Whether its very middle is inside, so that it shows.
  bool is_buried(const Nearness& near) const {
    return near.depth > std::max(radius_[near.volume][near.probe], 0.0F);
  }
  /// Its depth against the volume's smallest half size.
  float share_of_way_in(const Nearness& near) const;

 private:
  const BodyShape& shape_;
  std::array<EnumArray<Probe, float, kProbeCount>, kMaxVolumes> radius_{};
};

}  // namespace posebake
