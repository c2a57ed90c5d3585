// The mannequin's shape. Its sizes are in legs, and were chosen by eye.
#include "posebake/kinematics/ellipsoid.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/preview/character.hpp"

namespace posebake {
namespace {

using enum Bone;
using Parts = std::vector<Ellipsoid>;

/// Around the line from a bone's joint to `end`.
Ellipsoid along(Bone bone, const Vec3& end, const Vec3& least_radii) {
  return {bone, end / 2, (0.58F * end.cwiseAbs()).cwiseMax(least_radii)};
}

Parts body_parts(const Skeleton& skeleton) {
  const float leg = skeleton.leg_length();
  const Vec3 seat = midpoint(skeleton.offset[LeftUpperLeg], skeleton.offset[RightUpperLeg]);
  Parts parts{{Hips, seat + Vec3(0, 0.04F * leg, 0), Vec3(0.17F, 0.14F, 0.115F) * leg},
              along(Spine, skeleton.offset[Chest], Vec3(0.14F, 0.15F, 0.1F) * leg),
              along(Chest, skeleton.offset[UpperChest], Vec3(0.155F, 0.15F, 0.11F) * leg),
              along(UpperChest, skeleton.offset[Neck], Vec3(0.18F, 0.11F, 0.105F) * leg),
              along(Neck, skeleton.offset[Head], Vec3(0.05F, 0.08F, 0.05F) * leg),
              {Head, Vec3(0, 0.09F, 0.01F) * leg, Vec3(0.095F, 0.13F, 0.11F) * leg}};
  for (const Limb& limb : kLimbs) {
    const Vec3 upper = Vec3::Constant((limb.is_leg ? 0.082F : 0.05F) * leg);
    const Vec3 lower = 0.76F * upper;
    parts.insert(parts.end(), {{limb.upper(), Vec3::Zero(), 1.05F * upper},
                               along(limb.upper(), skeleton.offset[limb.lower()], upper),
                               {limb.lower(), Vec3::Zero(), 0.85F * lower},
                               along(limb.lower(), skeleton.offset[limb.extremity()], lower)});
  }
  return parts;
}

Parts face_parts(float leg) {
  Parts parts{{Head, Vec3(0, 0.075F, 0.12F) * leg, Vec3(0.013F, 0.02F, 0.028F) * leg}};
  for (const Side side : kSides)
    parts.push_back({Head, Vec3(0.038F * outwards(side), 0.115F, 0.1F) * leg, Vec3::Constant(0.017F * leg)});
  return parts;
}

/// Without fingers, a hand is a mitten.
Ellipsoid hand_of(const Skeleton& skeleton, Side side) {
  const float leg = skeleton.leg_length();
  const float length = skeleton.has_fingers ? skeleton.offset[finger_bone(side, 2, 0)].norm() : 0.18F * leg;
  return along(on(side, LeftHand), Vec3(outwards(side) * length, 0, 0), Vec3(0.02F, 0.02F, 0.05F) * leg);
}

Parts hand_and_foot(const Skeleton& skeleton, Side side) {
  const float leg = skeleton.leg_length();
  const Bone foot = on(side, LeftFoot);
  const float ankle = std::max(skeleton.rest_position(foot).y(), 0.04F * leg);
  Parts parts{hand_of(skeleton, side),
              {foot, {0, -ankle / 2, 0.06F * leg}, {0.055F * leg, ankle / 2, 0.14F * leg}}};
  if (!skeleton.has_fingers) {
    parts.push_back({on(side, LeftHand), Vec3(0.06F * outwards(side), 0, 0.05F) * leg,
                     Vec3(0.018F, 0.015F, 0.04F) * leg});
  }
  for (const Bone bone : skeleton.bones().subspan(kBodyBoneCount)) {
    const std::optional<Bone> next = next_of(bone);
    if (side_of(bone) == side)
      parts.push_back(
          along(bone, next ? skeleton.offset[*next] : skeleton.tip[bone], Vec3::Constant(0.011F * leg)));
  }
  return parts;
}

Parts palms_of(const Skeleton& skeleton) {
  Parts parts;
  for (const Side side : kSides) {
    Ellipsoid palm = hand_of(skeleton, side);
    palm.centre.y() -= 0.55F * palm.radii.y();
    palm.radii *= 0.75F;
    parts.push_back(palm);
  }
  return parts;
}

}  // namespace

Character mannequin(const Skeleton& skeleton, Colour body) {
  constexpr int kRings = 8;
  Character character{.rig = rig_of(skeleton)};
  Mesh mesh;
  const auto add = [&](Colour colour, const Parts& parts) {
    const int before = size_of(mesh.triangles);
    for (const Ellipsoid& part : parts) add_ellipsoid(character.rig, part, kRings, mesh);
    Material material{.triangles = size_of(mesh.triangles) - before};
    for (std::size_t part = 0; part < colour.size(); ++part)
      material.colour[part] = static_cast<float>(colour[part]) / 255;
    mesh.materials.push_back(material);
    character.texture_of.push_back(-1);
  };
  add(body, body_parts(skeleton));
  add(kInk, face_parts(skeleton.leg_length()));
  for (const Side side : kSides) add(kSideColours[side], hand_and_foot(skeleton, side));
  add(kPaper, palms_of(skeleton));
  character.rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return character;
}

}  // namespace posebake
