#include "posebake/kinematics/body_shape.hpp"

#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

// All sizes are those of a slim adult, in metres. They are scaled with the skeleton.

/// The trunk's half width and half depth, by the share of the way from the hip joints to the shoulders.
struct Section {
  float share;
  float half_width;
  float half_depth;
};
constexpr std::array<Section, 5> kTrunk{{{-0.15F, 0.15F, 0.08F},
                                         {0.05F, 0.16F, 0.105F},
                                         {0.4F, 0.125F, 0.09F},
                                         {0.75F, 0.135F, 0.105F},
                                         {1.05F, 0.125F, 0.06F}}};
constexpr float kHalfShoulders = 0.17F;
constexpr float kTrunkLength = 0.45F;
/// The head's middle from its joint, and its radii.
constexpr std::array kHeadCentre{0.0F, 0.05F, 0.02F};
constexpr std::array kHeadRadii{0.075F, 0.11F, 0.095F};
/// A leg's radius at the hip, the knee and the ankle.
constexpr std::array kLegRadii{0.075F, 0.05F, 0.035F};
constexpr float kForearmRadius = 0.03F;
constexpr float kHandRadius = 0.015F;
constexpr float kForearm = 0.25F;
constexpr float kToPalm = 0.055F;
constexpr float kToFingers = 0.14F;
constexpr float kFootHalfWidth = 0.045F;

/// The sides of an ellipsoid. One that is flat in Y is a section of the trunk or of a leg.
PerHullSide ellipsoid(const Vec3& centre, const Vec3& radii) {
  PerHullSide reach = Hull::heights(centre);
  for (int side = 0; side < kHullSides; ++side) reach[side] += hull_normal(side).cwiseProduct(radii).norm();
  return reach;
}

Section trunk_section(float share) {
  share = std::clamp(share, kTrunk.front().share, kTrunk.back().share);
  std::size_t above = 1;
  while (kTrunk[above].share < share) ++above;
  const Section& a = kTrunk[above - 1];
  const Section& b = kTrunk[above];
  const float t = (share - a.share) / (b.share - a.share);
  return {share, mix(a.half_width, b.half_width, t), mix(a.half_depth, b.half_depth, t)};
}

void add_trunk(const Skeleton& skeleton, float scale, BodyShape& shape) {
  const auto middle = [&](Bone left) {
    return midpoint(skeleton.rest_position(left), skeleton.rest_position(mirrored(left)));
  };
  const Vec3 hips = middle(Bone::LeftUpperLeg);
  const Vec3 line = middle(Bone::LeftUpperArm) - hips;
  const auto share_at = [&](Bone bone) {
    return (skeleton.rest_position(bone) - hips).y() / std::max(line.y(), 1e-3F);
  };
  // A bone that the rig lacks has no length, and the one below it stands for it.
  std::vector<Bone> bones{Bone::Hips, Bone::Spine};
  for (const Bone bone : {Bone::Chest, Bone::UpperChest}) {
    if (!skeleton.offset[bone].isZero()) bones.push_back(bone);
  }
  for (std::size_t index = 0; index < bones.size(); ++index) {
    const bool is_top = index + 1 == bones.size();
    const float from = index == 0 ? kTrunk.front().share : share_at(bones[index]);
    const float to = is_top ? kTrunk.back().share : share_at(bones[index + 1]);
    PerHullSide reach = PerHullSide::Constant(-1e9F);
    for (const float t : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
      const Section section = trunk_section(mix(from, to, t));
      reach = reach.max(ellipsoid(hips + section.share * line - skeleton.rest_position(bones[index]),
                                  scale * Vec3(section.half_width, 0, section.half_depth)));
    }
    shape.volumes.push_back(volume_around(bones[index], reach, is_top));
  }
}

}  // namespace

Volume volume_around(Bone bone, const PerHullSide& reach, bool is_top_of_trunk) {
  const bool is_head = bone == Bone::Head;
  return {bone, Hull(reach, !is_head && !is_top_of_trunk, !is_head)};
}

BodyShape shape_by_proportions(const Skeleton& skeleton) {
  const Vec3 shoulder = skeleton.rest_position(Bone::LeftUpperArm);
  const float half_shoulders = (shoulder - skeleton.rest_position(Bone::RightUpperArm)).norm() / 2;
  const float trunk = shoulder.y() - skeleton.rest_position(Bone::LeftUpperLeg).y();
  // Narrow shoulders go with a narrow body, but wide ones need not.
  const float girth = std::max(1e-3F, std::min(half_shoulders / kHalfShoulders, trunk / kTrunkLength));
  const float scale = skeleton.leg_length() / kTypicalLeg;

  BodyShape shape;
  add_trunk(skeleton, girth, shape);
  shape.volumes.push_back(volume_around(
      Bone::Head, ellipsoid(scale * Vec3(kHeadCentre.data()), scale * Vec3(kHeadRadii.data())), false));
  for (const Side side : kSides) {
    const Limb leg{side, true};
    for (const int part : {0, 1}) {
      const Bone bone = part == 0 ? leg.upper() : leg.lower();
      const auto section = [&](const Vec3& centre, int joint) {
        return ellipsoid(centre, girth * Vec3(kLegRadii[joint], 0, kLegRadii[joint]));
      };
      shape.volumes.push_back(volume_around(
          bone, section(Vec3::Zero(), part).max(section(skeleton.offset[*next_of(bone)], part + 1)), false));
    }
    const float size = skeleton.offset[on(side, Bone::LeftHand)].norm() / kForearm;
    const Vec3 along(outwards(side) * size, 0, 0);
    shape.arms[side] = {kForearmRadius * size, kHandRadius * size, kToPalm * along, kToFingers * along};
    shape.foot_half_width[side] = kFootHalfWidth * scale;
  }
  return shape;
}

}  // namespace posebake
