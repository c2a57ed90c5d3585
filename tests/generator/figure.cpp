#include "generator/figure.hpp"

#include "posebake/kinematics/t_pose.hpp"

namespace posebake::generator {

std::vector<Ellipsoid> flesh_of(const Rig& rig, const Build& build) {
  using enum Bone;
  const Skeleton skeleton = t_pose_skeleton(rig);
  const float leg = skeleton.leg_length();
  const auto between = [&](Bone from, Bone to) -> Vec3 {
    return skeleton.rest_position(to) - skeleton.rest_position(from);
  };
  const Vec3 trunk(0.17F * build.girth * leg, 0, 0.125F * build.girth * leg);
  const Vec3 to_seat = midpoint(between(Hips, LeftUpperLeg), between(Hips, RightUpperLeg));
  std::vector<Ellipsoid> parts{
      {Hips, to_seat + Vec3(0, 0.05F * leg, 0), trunk + Vec3(0, 0.18F * leg, 0)},
      {Spine, between(Spine, Neck) / 2, trunk + Vec3(0, 0.55F * between(Spine, Neck).y(), 0)},
      {Head, Vec3(0, 0.09F * build.head * leg, 0), Vec3(0.1F, 0.13F, 0.11F) * build.head * leg}};
  for (const Limb& limb : kLimbs) {
    const auto add = [&](Bone bone, const Vec3& line, float radius) {
      parts.push_back({bone, line / 2, (0.58F * line.cwiseAbs()).cwiseMax(radius * leg)});
    };
    add(limb.upper(), between(limb.upper(), limb.lower()), limb.is_leg ? 0.085F * build.girth : 0.05F);
    add(limb.lower(), between(limb.lower(), limb.extremity()), limb.is_leg ? 0.06F : 0.04F);
    const float ankle = skeleton.rest_position(limb.extremity()).y();
    parts.push_back(limb.is_leg ? Ellipsoid{limb.extremity(),
                                            {0, -ankle / 2, 0.07F * build.shoe * leg},
                                            {0.055F * build.shoe * leg, ankle / 2, 0.15F * build.shoe * leg}}
                                : Ellipsoid{limb.extremity(), 0.08F * leg * limb.along(),
                                            Vec3(0.1F, 0.02F, 0.05F) * leg});
  }
  return parts;
}

Rig with_figure(Rig rig, const Build& build) {
  Mesh mesh;
  for (const Ellipsoid& part : flesh_of(rig, build)) add_ellipsoid(rig, part, build.rings, mesh);
  mesh.materials.push_back(
      {.name = "skin", .colour = {0.85F, 0.7F, 0.55F, 1}, .triangles = size_of(mesh.triangles)});
  rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return rig;
}

}  // namespace posebake::generator
