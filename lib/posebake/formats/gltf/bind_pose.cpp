// The pose in which a glTF's mesh was bound. A skin gives it in the space of its own vertices, which may
// be turned, scaled and shifted against the scene's.
#include "posebake/core/space.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

using Affines = std::vector<Eigen::Affine3f>;
using BoundJoints = std::vector<std::optional<Eigen::Affine3f>>;

/// A skeleton whose every bone is nearer than this to its bind pose was not saved in a pose.
constexpr float kLeastPose = radians(2);
/// The share by which a limb's length, and a joint's scale, may differ between two poses of one skeleton.
constexpr float kMostStretch = 0.25F;
/// In legs. An ankle that stands on Y = 0 is lower than this, and less far from the origin.
constexpr float kOnOrigin = 0.4F;
/// Each skin costs its joints, and a person has a skin for each mesh at most.
constexpr int kMostSkins = 256;

Quat turn_of(const Eigen::Affine3f& world) {
  return look_rotation(world.linear().col(2), world.linear().col(1));
}
float scale_of(const Eigen::Affine3f& world) { return world.linear().col(1).norm(); }

/// The nearest rotation that takes axes to axes.
Quat nearest_quarter_turns(const Quat& turn) {
  const Vec3 up = direction_of(nearest_axis(turn * Vec3::UnitY()));
  const Vec3 ahead = turn * Vec3::UnitZ();
  return look_rotation(direction_of(nearest_axis(ahead - up * up.dot(ahead))), up);
}

/// The skins that have bind matrices and some of the person's bones, with the fullest first.
std::vector<GltfSkin> skins_of(const GltfDocument& file, const GltfRig& skeleton, const RigPerson& person) {
  const auto bones_in = [&](const GltfSkin& skin) {
    return std::ranges::count_if(person.node_of,
                                 [&](int node) { return std::ranges::count(skin.joints, node) > 0; });
  };
  std::vector<GltfSkin> skins;
  for (int index = 0; index < std::min(kMostSkins, size_of(gltf_list(file.json, "skins"))); ++index) {
    try {
      GltfSkin skin = gltf_skin(file, skeleton, index);
      if (!skin.inverse_binds.empty() && bones_in(skin) > 0) skins.push_back(std::move(skin));
    } catch (const Error&) {
      continue;  // The mesh's reader tells of it.
    }
  }
  std::ranges::stable_sort(skins, std::greater(), bones_in);
  return skins;
}

/// The first skin's space is taken to differ from the scene's by a scale and quarter turns. Each further skin
/// is tied to the earlier ones by a joint that they share.
BoundJoints bound_joints(const std::vector<GltfSkin>& skins, const Affines& saved, const RigPerson& person) {
  BoundJoints bound(saved.size());
  for (const GltfSkin& skin : skins) {
    const bool is_first = &skin == &skins.front();
    const auto anchor = std::ranges::find_if(person.node_of, [&](int node) {
      return std::ranges::count(skin.joints, node) > 0 && (is_first || bound[node]);
    });
    if (anchor == person.node_of.end()) continue;
    const auto place = std::ranges::find(skin.joints, *anchor) - skin.joints.begin();
    Eigen::Affine3f space = bound[*anchor].value_or(saved[*anchor]) * skin.inverse_binds[place];
    if (is_first) space = nearest_quarter_turns(turn_of(space)) * Eigen::Scaling(scale_of(space));
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
      const int node = skin.joints[slot];
      Eigen::Affine3f world = space * skin.inverse_binds[slot].inverse();
      // No writer keys a scale, so each joint keeps the one that it was saved with.
      const float stretch = scale_of(world) / scale_of(saved[node]);
      const bool is_alike = std::abs(stretch - 1) < kMostStretch && world.matrix().allFinite() &&
                            world.linear().determinant() * saved[node].linear().determinant() > 0;
      if (!bound[node] && is_alike) bound[node] = world.scale(1 / stretch);
    }
  }
  return bound;
}

float bone_length(const Affines& world, const RigPerson& person, Bone from, Bone to) {
  return (world[person.node_of[to]].translation() - world[person.node_of[from]].translation()).norm();
}

bool has_same_limbs(const Affines& saved, const Affines& rest, const RigPerson& person) {
  return std::ranges::all_of(kLimbs, [&](const Limb& limb) {
    const auto length = [&](const Affines& world) {
      return bone_length(world, person, limb.upper(), limb.lower()) +
             bone_length(world, person, limb.lower(), limb.extremity());
    };
    return std::abs(length(rest) / length(saved) - 1) < kMostStretch;
  });
}

/// The shift that stands the bind pose where the saved one stands, unless it is on the origin already.
Vec3 shift_to_floor(const Affines& saved, const Affines& rest, const RigPerson& person) {
  const auto stance = [&](const Affines& world) {
    const Vec3 left = world[person.node_of[Bone::LeftFoot]].translation();
    const Vec3 right = world[person.node_of[Bone::RightFoot]].translation();
    const Vec3 middle = midpoint(left, right);
    return Vec3(middle.x(), std::min(left.y(), right.y()), middle.z());
  };
  const float leg = bone_length(rest, person, Bone::LeftUpperLeg, Bone::LeftFoot);
  const Vec3 own = stance(rest);
  return own.y() > 0 && own.norm() < kOnOrigin * leg ? Vec3::Zero() : Vec3(stance(saved) - own);
}

}  // namespace

void rest_in_bind_pose(const GltfDocument& file, const RigPerson& person, GltfRig& skeleton) {
  const Affines& saved = skeleton.world;
  BoundJoints bound = bound_joints(skins_of(file, skeleton, person), saved, person);
  const bool is_posed = std::ranges::any_of(person.node_of, [&](int node) {
    return node != kNoNode && bound[node] &&
           angle_between(turn_of(*bound[node]), turn_of(saved[node])) > kLeastPose;
  });
  if (!is_posed) return;
  // A node without a bind pose goes with its parent.
  const auto pose_with = [&](const Vec3& shift) {
    Affines rest = saved;
    std::vector<bool> is_changed(saved.size());
    for (std::size_t index = 0; index < saved.size(); ++index) {
      const RigNode& node = skeleton.rig.nodes[index];
      is_changed[index] = bound[index] || (node.parent != kNoNode && is_changed[node.parent]);
      if (!is_changed[index]) continue;
      rest[index] = bound[index] ? Eigen::Translation3f(shift) * *bound[index]
                                 : rest[node.parent] * local_matrix(file.item("nodes", node.in_file));
    }
    return rest;
  };
  // Hips that no skin lists keep their place against the spine, or else the nearest listed bone below them.
  const int hips = person.node_of[Bone::Hips];
  for (const int node : person.node_of) {
    if (!bound[hips] && node != kNoNode && bound[node])
      bound[hips] = *bound[node] * saved[node].inverse() * saved[hips];
  }
  const Affines rest = pose_with(shift_to_floor(saved, pose_with(Vec3::Zero()), person));
  Rig figure{.nodes = std::vector<RigNode>(rest.size()), .node_of = person.node_of};
  for (std::size_t node = 0; node < rest.size(); ++node)
    figure.nodes[node].position = rest[node].translation();
  if (has_same_limbs(saved, rest, person) && rests_naturally(figure)) skeleton.world = rest;
}

}  // namespace posebake
