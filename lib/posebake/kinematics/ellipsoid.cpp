#include "posebake/kinematics/ellipsoid.hpp"

namespace posebake {

float Ellipsoid::level(const WorldPose& pose, const Vec3& point) const {
  return (pose.rotation[bone].conjugate() * (point - pose.position[bone]) - centre)
      .cwiseQuotient(radii)
      .norm();
}

void add_ellipsoid(const Rig& rig, const Ellipsoid& part, int rings, Mesh& mesh) {
  const int first = size_of(mesh.vertices);
  const int around = 2 * rings;
  const Quat to_rest = rig.to_t_pose[part.bone].conjugate();
  const auto share = [](int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); };
  for (int ring = 0; ring <= rings; ++ring) {
    const SineAndCosine down = sine_and_cosine(kPi * share(ring, rings));
    for (int step = 0; step < around; ++step) {
      const SineAndCosine turn = sine_and_cosine(2 * kPi * share(step, around));
      const Vec3 unit(down.sine * turn.sine, down.cosine, down.sine * turn.cosine);
      mesh.vertices.push_back(
          {rig.node(part.bone).position + to_rest * (part.centre + unit.cwiseProduct(part.radii)),
           to_rest * unit.cwiseQuotient(part.radii).normalized(),
           {share(step, around), share(ring, rings)},
           {rig.node_of[part.bone]},
           {1}});
      if (ring == rings) continue;
      const int here = first + ring * around + step;
      const int next = first + ring * around + (step + 1) % around;
      if (ring > 0) mesh.triangles.push_back({here, here + around, next});
      if (ring + 1 < rings) mesh.triangles.push_back({next, here + around, next + around});
    }
  }
}

}  // namespace posebake
