// Fits a BodyShape to a skinned mesh.
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/body_shape.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// A helper node lies within this share of its bone's length from that bone. Hair and skirts lead further
/// away.
constexpr float kHelperReach = 0.2F;
/// A part with fewer triangles is no skin.
constexpr int kLeastTriangles = 4;
/// A side lies around this share of a part's area, and may then go this many times as far from the middle.
/// That takes in all of a smooth body, but not a horn, an antenna or a ribbon.
constexpr float kBulkShare = 0.97F;
constexpr float kBeyondBulk = 1.12F;
/// So many triangles of a part are enough to find its bulk.
constexpr int kBulkSamples = 500;
/// In legs. A part that is larger is a stage or a prop.
constexpr float kLargestPart = 6;
/// A sleeve gives way, so an arm counts as at most this many times as thick as a slim one.
constexpr float kThickestArm = 1.4F;
/// The share of the way to the finger tips at which they are kept out of the body. The tips themselves curl.
constexpr float kFingerShare = 0.75F;

using Owners = std::vector<std::optional<Bone>>;

bool is_breast(const RigNode& node) {
  const std::string name = lowercase(node.name);
  return std::ranges::any_of(std::array{"breast", "bust", "pectoral", "胸", "乳", "おっぱい"},
                             [&](const char* word) { return name.find(word) != std::string::npos; });
}

/// Whether `node`, and all that hangs from it, stays along `bone`, as a twist bone does.
bool lies_along(const Rig& rig, int node, Bone bone) {
  std::optional<Bone> next = next_of(bone);
  while (next && !rig.has(*next)) next = next_of(*next);
  const Vec3& start = rig.node(bone).position;
  const Vec3 line = next ? Vec3(rig.node(*next).position - start) : Vec3::Zero();
  const float reach =
      kHelperReach * (next ? line.norm() : (start - rig.node(rig.mapped_parent(bone)).position).norm());
  for (int other = node; other < size_of(rig.nodes); ++other) {
    if (!rig.descends(other, node)) continue;
    const Vec3 place = rig.nodes[other].position - start;
    const float along = std::clamp(place.dot(line) / std::max(line.squaredNorm(), 1e-12F), 0.0F, 1.0F);
    if ((place - along * line).norm() > reach) return false;
  }
  return true;
}

/// For each node, the Humanoid bone whose flesh it moves.
Owners owners_of(const Rig& rig) {
  Owners owners(rig.nodes.size());
  for (const Bone bone : kAllBones) {
    if (rig.has(bone)) owners[rig.node_of[bone]] = bone;
  }
  const Owners mapped = owners;
  for (int index = 0; index < size_of(rig.nodes); ++index) {
    const RigNode& node = rig.nodes[index];
    if (mapped[index]) continue;
    // An MMD model may be skinned to a copy of each leg bone.
    if (node.inherits_from != kNoNode && node.inherits_turn && node.inherited_share == 1 &&
        mapped[node.inherits_from] && node.position.isApprox(rig.nodes[node.inherits_from].position, 1e-2F)) {
      owners[index] = mapped[node.inherits_from];
      continue;
    }
    if (node.parent == kNoNode || !owners[node.parent]) continue;
    const Bone above = *owners[node.parent];
    const bool leads_on =
        std::ranges::any_of(rig.node_of, [&](int other) { return rig.descends(other, index); });
    const Bone left = on(Side::Left, above);
    if (leads_on || left == Bone::LeftFoot || left == Bone::LeftToes || is_breast(node) ||
        lies_along(rig, index, above))
      owners[index] = above;
  }
  return owners;
}

/// The corners of each bone's triangles, from its joint and in the axes of the T-pose.
PerBone<std::vector<Vec3>> skin_by_bone(const Rig& rig) {
  const Owners owners = owners_of(rig);
  PerBone<std::vector<Vec3>> skin;
  for (const auto& triangle : rig.mesh->triangles) {
    std::array<float, kBoneCount + 1> shares{};  // The last is for what no bone owns.
    for (const int corner : triangle) {
      const Vertex& vertex = rig.mesh->vertices[corner];
      for (int slot = 0; slot < kInfluences; ++slot) {
        const std::optional<Bone> owner = owners[vertex.nodes[slot]];
        shares[owner ? index_of(*owner) : kBoneCount] += vertex.weights[slot];
      }
    }
    const auto largest = std::ranges::max_element(shares) - shares.begin();
    if (largest == kBoneCount) continue;
    Bone bone = kAllBones[largest];
    if (on(Side::Left, bone) == Bone::LeftShoulder) bone = rig.mapped_parent(bone);
    for (const int corner : triangle) {
      const Vec3& position = rig.mesh->vertices[corner].position;
      skin[bone].push_back(rig.to_t_pose[bone] * (position - rig.node(bone).position));
    }
  }
  return skin;
}

/// The sides of the hull around a part, without what sticks out of it.
PerHullSide reach_of_bulk(const std::vector<Vec3>& corners) {
  struct Sample {
    PerHullSide heights;
    float area;
  };
  std::vector<Sample> samples;
  PerHullSide middle = PerHullSide::Zero();
  float total = 0;
  for (std::size_t at = 0; at < corners.size(); at += 3 * (corners.size() / 3 / kBulkSamples + 1)) {
    const float area = (corners[at + 1] - corners[at]).cross(corners[at + 2] - corners[at]).norm() + 1e-12F;
    samples.push_back({Hull::reach_of(std::span(corners).subspan(at, 3)), area});
    middle += area * Hull::heights(corners[at]);
    total += area;
  }
  middle /= total;
  PerHullSide reach = Hull::reach_of(corners);
  std::vector<std::pair<float, float>> ranked(samples.size());
  for (int side = 0; side < kHullSides; ++side) {
    for (std::size_t at = 0; at < samples.size(); ++at)
      ranked[at] = {-samples[at].heights[side], samples[at].area};
    std::ranges::make_heap(ranked, std::greater());
    auto end = ranked.end();
    float outside = ranked.front().second;
    while (outside < (1 - kBulkShare) * total && end - ranked.begin() > 1) {
      std::ranges::pop_heap(ranked.begin(), end--, std::greater());
      outside += ranked.front().second;
    }
    reach[side] = std::min(reach[side], mix(middle[side], -ranked.front().first, kBeyondBulk));
  }
  return reach;
}

/// For each side of a hull, the point that lies furthest that way.
std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
  std::vector<Vec3> found;
  for (int side = 0; side < kHullSides && !points.empty(); ++side) {
    const Vec3 normal = hull_normal(side);
    const Vec3& point = *std::ranges::max_element(points, {}, [&](const Vec3& p) { return normal.dot(p); });
    if (std::ranges::find(found, point) == found.end()) found.push_back(point);
  }
  return found;
}

Eigen::AlignedBox3f box_around(const std::vector<Vec3>& points) {
  Eigen::AlignedBox3f box;
  for (const Vec3& point : points) box.extend(point);
  return box;
}

void fit_volumes(const Rig& rig, const PerBone<std::vector<Vec3>>& skin, BodyShape& shape) {
  const auto is_trunk = [](const Volume& volume) { return volume.bone < Bone::Neck; };
  std::vector<Volume> fitted;
  for (const Bone bone : Skeleton().bones()) {
    const Bone left = on(Side::Left, bone);
    if (skin[bone].empty() || (bone > Bone::Head && left != Bone::LeftUpperLeg && left != Bone::LeftLowerLeg))
      continue;
    fitted.push_back(volume_around(bone, reach_of_bulk(skin[bone]), bone == rig.mapped_parent(Bone::Neck)));
  }
  shape.is_from_mesh = std::ranges::any_of(fitted, is_trunk);
  for (const Volume& usual : shape.volumes) {
    if (is_trunk(usual) ? !shape.is_from_mesh : skin[usual.bone].empty()) fitted.push_back(usual);
  }
  shape.volumes = std::move(fitted);
}

void fit_arm(const Skeleton& skeleton, const PerBone<std::vector<Vec3>>& skin, Side side, ArmShape& arm) {
  const Limb limb{side, false};
  std::vector<float> radii;
  for (const Vec3& point : skin[limb.lower()]) radii.push_back(point.cross(limb.along()).norm());
  arm.forearm_radius =
      std::min(median(std::move(radii), arm.forearm_radius), kThickestArm * arm.forearm_radius);
  if (skin[limb.extremity()].empty()) return;

  const Eigen::AlignedBox3f palm = box_around(skin[limb.extremity()]);
  arm.palm = palm.center();
  arm.hand_radius = std::min(palm.sizes().minCoeff() / 2, kThickestArm * arm.hand_radius);
  float reach = std::max(limb.along().dot(palm.min()), limb.along().dot(palm.max()));
  for (const Bone bone : kAllBones) {
    if (!is_finger(bone) || side_of(bone) != side) continue;
    const Vec3 joint = skeleton.rest_position(bone) - skeleton.rest_position(limb.extremity());
    for (const Vec3& point : skin[bone]) reach = std::max(reach, limb.along().dot(joint + point));
  }
  arm.fingers = kFingerShare * reach * limb.along();
}

void fit_foot(const Skeleton& skeleton, const PerBone<std::vector<Vec3>>& skin, Side side, BodyShape& shape) {
  const Bone toes = on(side, Bone::LeftToes);
  FootShape foot{outermost(skin[parent_of(toes)]), outermost(skin[toes])};
  Eigen::AlignedBox3f box = box_around(foot.foot);
  for (const Vec3& point : foot.toes) box.extend(skeleton.offset[toes] + point);
  if (foot.foot.empty() || box.min().y() >= 0) return;
  shape.foot_half_width[side] = side == Side::Left ? -box.min().x() : box.max().x();
  shape.feet[side] = std::move(foot);
}

}  // namespace

BodyShape shape_of(const Rig& rig) {
  const Skeleton skeleton = t_pose_skeleton(rig);
  BodyShape shape = shape_by_proportions(skeleton);
  if (!rig.mesh) return shape;
  PerBone<std::vector<Vec3>> skin = skin_by_bone(rig);
  for (std::vector<Vec3>& corners : skin) {
    if (size_of(corners) < 3 * kLeastTriangles ||
        box_around(corners).sizes().maxCoeff() > kLargestPart * skeleton.leg_length())
      corners.clear();
  }
  fit_volumes(rig, skin, shape);
  for (const Side side : kSides) {
    fit_arm(skeleton, skin, side, shape.arms[side]);
    fit_foot(skeleton, skin, side, shape);
  }
  if (shape.feet[Side::Left].foot.empty() || shape.feet[Side::Right].foot.empty()) shape.feet = {};
  return shape;
}

}  // namespace posebake
