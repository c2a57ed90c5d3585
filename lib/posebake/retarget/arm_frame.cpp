#include "posebake/retarget/arm_frame.hpp"

#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// The flesh at an elbow gives way to this share of the forearm's radius, since an arm hangs against the
/// ribs.
constexpr float kElbowShare = 0.5F;
/// Fingers are thinner than the palm, and they bend.
constexpr float kFingerShare = 0.4F;

}  // namespace

Quat small_turn(const Vec3& vector) {
  return Quat(1 - vector.squaredNorm() / 12, vector.x() / 2, vector.y() / 2, vector.z() / 2).normalized();
}

POSEBAKE_FLATTEN ArmPlace ArmPlace::changed(const ArmChange& change) const {
  if ((change == 0).all()) return *this;
  const Quat swing = small_turn(to_vec3(change));
  const Mat3 both = (swing * small_turn(change[3] * hinge)).toRotationMatrix();
  ArmPlace result{shoulder, swing * hinge};
  const Vec3 elbow = shoulder + swing * (probes[Probe::Elbow] - shoulder);
  for (int probe = 0; probe < kProbeCount; ++probe)
    result.probes.at(probe) = elbow + both * (probes.at(probe) - probes[Probe::Elbow]);
  return result;
}

Lanes ArmPlace::gradient(Probe probe, const Vec3& direction) const {
  return to_lanes((probes[probe] - shoulder).cross(direction),
                  hinge.dot((probes[probe] - probes[Probe::Elbow]).cross(direction)));
}

POSEBAKE_FLATTEN BodyFrame::BodyFrame(const WorldPose& pose, const BodyShape& shape)
    : to_chest_(pose.rotation[Bone::UpperChest].conjugate()), origin_(pose.position[Bone::UpperChest]) {
  for (std::size_t index = 0; index < shape.volumes.size(); ++index) {
    const Bone bone = shape.volumes[index].bone;
    const Quat to_volume = pose.rotation[bone].conjugate();
    placed_[index] = {(to_volume * pose.rotation[Bone::UpperChest]).toRotationMatrix(),
                      to_volume * (origin_ - pose.position[bone])};
  }
  for (const Side side : kSides) {
    const Limb limb{side, false};
    const Vec3 elbow = point(pose.position[limb.lower()]);
    const Vec3 wrist = point(pose.position[limb.extremity()]);
    const Quat hand = to_chest_ * pose.rotation[limb.extremity()];
    arms[side] = {point(pose.position[limb.upper()]),
                  direction(pose.rotation[limb.upper()] * limb.hinge()),
                  {{elbow, midpoint(elbow, wrist), wrist, wrist + hand * shape.arms[side].palm,
                    wrist + hand * shape.arms[side].fingers}}};
  }
}

ArmTester::ArmTester(const Skeleton& skeleton, const BodyShape& shape, Side side) : shape_(shape) {
  const ArmShape& arm = shape.arms[side];
  const EnumArray<Probe, float, kProbeCount> flesh{{kElbowShare * arm.forearm_radius, arm.forearm_radius,
                                                    (arm.forearm_radius + arm.hand_radius) / 2,
                                                    arm.hand_radius, kFingerShare * arm.hand_radius}};
  // What overlaps even in the T-pose cannot be parted, so that much is allowed.
  const BodyFrame rest(body_pose(Motion(skeleton, 1, 1), 0), shape);
  for (int volume = 0; volume < size_of(shape.volumes); ++volume) {
    for (int probe = 0; probe < kProbeCount; ++probe) {
      const float distance =
          shape.volumes[volume].hull.distance(rest.in_volume(volume, rest.arms[side].probes.at(probe)));
      radius_[volume].at(probe) = std::min(flesh.at(probe), distance);
    }
  }
}

void ArmTester::find(const BodyFrame& body, const ArmPlace& arm, float reach,
                     std::vector<Nearness>& found) const {
  found.clear();
  FourPoints outer;  // All but the elbow.
  for (int probe = 1; probe < kProbeCount; ++probe) outer.row(probe - 1) = arm.probes.data()[probe];
  for (int volume = 0; volume < size_of(shape_.volumes); ++volume) {
    const Hull& hull = shape_.volumes[volume].hull;
    const float* radii = radius_[volume].data();
    const auto test = [&](int probe, const Vec3& place) {
      if (const float depth = radii[probe] - hull.distance(place); depth > -reach)
        found.push_back({static_cast<Probe>(probe), volume, depth});
    };
    if (const Vec3 elbow = body.in_volume(volume, arm.probes[Probe::Elbow]);
        hull.box_distance(elbow) <= radii[0] + reach)
      test(0, elbow);
    const FourPoints places = body.in_volume(volume, outer);
    const auto beyond = [&](int axis) -> Lanes {
      return (places.col(axis) - hull.centre[axis]).abs() - hull.half_size[axis];
    };
    const Lanes clear = beyond(0).max(beyond(1)).max(beyond(2)) - Lanes(radii + 1);
    if (clear.minCoeff() > reach) continue;
    for (int probe = 1; probe < kProbeCount; ++probe) {
      if (clear[probe - 1] <= reach) test(probe, places.row(probe - 1).transpose());
    }
  }
}

Vec3 ArmTester::way_out(const BodyFrame& body, const ArmPlace& arm, const Nearness& near) const {
  const Hull& hull = shape_.volumes[near.volume].hull;
  return body.direction_from_volume(near.volume,
                                    hull.way_out(body.in_volume(near.volume, arm.probes[near.probe])));
}

float ArmTester::exit_along(const BodyFrame& body, const ArmPlace& arm, const Nearness& near,
                            const Vec3& direction) const {
  return shape_.volumes[near.volume].hull.exit_along(body.in_volume(near.volume, arm.probes[near.probe]),
                                                     body.direction_in_volume(near.volume, direction),
                                                     radius_[near.volume][near.probe]);
}

float ArmTester::share_of_way_in(const Nearness& near) const {
  const Vec3& size = shape_.volumes[near.volume].hull.half_size;
  return near.depth / std::max(std::min(size.x(), size.z()), 1e-6F);
}

}  // namespace posebake
