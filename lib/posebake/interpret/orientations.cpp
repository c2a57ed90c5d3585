#include "posebake/interpret/orientations.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

/// All zeros for anything but a rotation.
Quat turn_of(const Quat& read, const LayoutJoint& joint, const SpaceMap& map, QuaternionOrder order) {
  if (!(std::abs(read.squaredNorm() - 1) < 0.2F)) return {0, 0, 0, 0};
  const Quat absolute =
      order == QuaternionOrder::ScalarLast ? Quat(read.z(), read.w(), read.x(), read.y()) : read;
  return map.to_ours(absolute.normalized() * joint.rest.conjugate());
}

/// The median angle between the upper bones of the limbs and where their orientations point.
float disagreement(const Body& body, const JointMatch& match, const SpaceMap& map, QuaternionOrder order) {
  const auto column = [&](const auto& is_wanted) {
    const auto found = std::ranges::find_if(
        match, [&](const LayoutJoint* joint) { return joint != nullptr && is_wanted(*joint); });
    return found == match.end() ? -1 : static_cast<int>(found - match.begin());
  };
  std::vector<float> angles;
  for (const Limb& limb : kLimbs) {
    const int turned = column([&](const LayoutJoint& joint) { return joint.bone == limb.upper(); });
    const int from = column([&](const LayoutJoint& joint) { return joint.point == limb.root(); });
    const int to = column([&](const LayoutJoint& joint) { return joint.point == limb.joint(); });
    if (std::min({turned, from, to}) < 0) continue;
    for (int row = 0; row < body.position.rows(); row += sampling_step(body.position.rows())) {
      const Quat turn = turn_of(body.quaternions(row, turned), *match[turned], map, order);
      if (turn.squaredNorm() == 0 || body.confidence(row, from) == 0 || body.confidence(row, to) == 0)
        continue;
      angles.push_back(angle_between(turn * limb.along(),
                                     map.to_ours(Vec3(body.position(row, to) - body.position(row, from)))));
    }
  }
  return median(std::move(angles), kPi);
}

}  // namespace

QuaternionOrder check_orientations(const Body& body, const JointMatch& match, const Space& space,
                                   bool order_known) {
  if (body.quaternions.empty()) return QuaternionOrder::Unusable;
  const SpaceMap map(space);
  const float as_read = disagreement(body, match, map, QuaternionOrder::AsRead);
  const float scalar_last = order_known ? kPi : disagreement(body, match, map, QuaternionOrder::ScalarLast);
  if (std::min(as_read, scalar_last) > radians(20)) return QuaternionOrder::Unusable;
  return as_read <= scalar_last ? QuaternionOrder::AsRead : QuaternionOrder::ScalarLast;
}

Orientations bone_orientations(const Body& body, const JointMatch& match, const Space& space,
                               QuaternionOrder order) {
  if (order == QuaternionOrder::Unusable) return {};
  const SpaceMap map(space);
  const int rows = body.position.rows();
  Orientations result{{rows, kBodyBoneCount, Quat::Identity()}, {rows, kBodyBoneCount, 0.0F}};
  for (int row = 0; row < body.quaternions.rows(); ++row) {
    for (int joint = 0; joint < size_of(match); ++joint) {
      if (match[joint] == nullptr || !match[joint]->bone) continue;
      const Quat turn = turn_of(body.quaternions(row, joint), *match[joint], map, order);
      if (turn.squaredNorm() == 0) continue;
      result.turn(row, *match[joint]->bone) = turn;
      result.weight(row, *match[joint]->bone) = body.confidence(row, joint);
    }
  }
  return result;
}

}  // namespace posebake
