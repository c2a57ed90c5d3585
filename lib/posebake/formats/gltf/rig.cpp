#include "posebake/formats/gltf/rig.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/gltf/targets.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

template <int Size>
Eigen::Matrix<float, Size, 1> numbers(const Json& node, const char* key, std::array<float, Size> values) {
  const Json& given = gltf_list(node, key);
  if (!given.empty() &&
      (given.size() != Size || !std::all_of(given.begin(), given.end(), std::mem_fn(&Json::is_number))))
    fail("is not valid glTF: a node's {} is not {} numbers", key, Size);
  for (std::size_t part = 0; part < given.size(); ++part) values[part] = gltf_float(given[part], 0);
  return Eigen::Matrix<float, Size, 1>(values.data());
}

void read_humanoid(const GltfDocument& file, Rig& rig) {
  for (const char* name : {"VRMC_vrm", "VRMC_vrm_animation", "VRM"}) {
    const Json& bones = gltf_part(file.extension(name), "humanoid", "humanBones");
    if (bones.is_null() || rig.kind != RigKind::Plain) continue;
    rig.kind = bones.is_array() ? RigKind::Vrm0 : RigKind::Vrm1;
    for (const Bone bone : kAllBones)
      rig.node_of[bone] = vrm_bone_node(bones, vrm_name(bone, rig.kind == RigKind::Vrm1));
  }
  if (gltf_part(file.json, "extras", kFromVrm0) == true) rig.kind = RigKind::Vrm0;
}

StatedBones stated_bones(const GltfDocument& file, const Rig& rig) {
  StatedBones stated;
  for (const RigNode& node : rig.nodes)
    stated.push_back(
        bone_named(gltf_text(gltf_part(file.item("nodes", node.in_file), "extras", kBoneProperty))));
  return stated;
}

std::vector<RigNode> nodes_of(const GltfDocument& file) {
  const int count = size_of(gltf_list(file.json, "nodes"));
  if (count > kMaxBones) fail("has {} nodes; the limit is {}", count, kMaxBones);
  const Json& skins = gltf_list(file.json, "skins");
  std::vector<RigNode> nodes(count);
  for (int index = 0; index < count; ++index) {
    const Json& own = file.item("nodes", index);
    nodes[index].name = gltf_node_name(file, index);
    nodes[index].in_file = index;
    nodes[index].is_joint = skins.empty() && !own.contains("mesh");
    for (const Json& item : gltf_list(own, "children")) {
      const int child = gltf_int(item);
      if (child < 0 || child >= count) fail("node {} has the child {}, which does not exist", index, child);
      nodes[child].parent = index;
    }
  }
  for (const Json& skin : skins) {
    for (const Json& joint : gltf_list(skin, "joints")) {
      file.item("nodes", gltf_int(joint));
      nodes[gltf_int(joint)].is_joint = true;
    }
  }
  return nodes;
}

/// Puts the rig's nodes where `world` has them.
void place_nodes(GltfRig& skeleton) {
  for (std::size_t index = 0; index < skeleton.world.size(); ++index) {
    const Eigen::Affine3f& world = skeleton.world[index];
    RigNode& node = skeleton.rig.nodes[index];
    if (!(world.matrix().cwiseAbs().sum() < kMaxCoordinate))
      fail("the node {} has no valid transform", quote(node.name));
    node.position = world.translation();
    node.rotation = look_rotation(world.linear().col(2), world.linear().col(1));
    node.scale = world.linear().col(1).norm();
    if (std::abs(node.scale - 1) < 1e-4F || node.scale < 1e-8F) node.scale = 1;
  }
}

void note_saved_pose(const GltfRig& skeleton, GltfDocument& file) {
  constexpr float kLeastTurn = 1e-3F;  // Radians and metres. Less is rounding.
  constexpr float kLeastMove = 1e-4F;
  const NodePose rest = rest_locals(skeleton.rig);
  for (std::size_t node = 0; node < rest.size(); ++node) {
    const Transform& saved = skeleton.saved[node];
    const int in_file = skeleton.rig.nodes[node].in_file;
    if (angle_between(saved.rotation, rest[node].rotation) > kLeastTurn) file.turned_nodes.insert(in_file);
    if ((saved.position - rest[node].position).norm() > kLeastMove) file.moved_nodes.insert(in_file);
  }
}

}  // namespace

bool is_gltf(std::string_view head) {
  const auto has = [&](const char* key) { return head.find(key) != std::string_view::npos; };
  return is_glb(head) ||
         (trimmed(head).starts_with('{') &&
          (has(R"("componentType")") || has(R"("byteLength")") || (has(R"("asset")") && has(R"("nodes")"))));
}

Eigen::Affine3f local_matrix(const Json& node) {
  if (!gltf_list(node, "matrix").empty())
    return Eigen::Affine3f(Eigen::Matrix4f(numbers<16>(node, "matrix", {}).data()));
  return Eigen::Translation3f(numbers<3>(node, "translation", {})) *
         Quat(numbers<4>(node, "rotation", {0, 0, 0, 1})).normalized() *
         Eigen::Scaling(numbers<3>(node, "scale", {1, 1, 1}));
}

int vrm_bone_node(const Json& bones, const std::string& name) {
  if (!bones.is_array()) return gltf_int(gltf_part(bones, name.c_str(), "node"));
  for (const Json& bone : bones) {
    if (gltf_text(gltf_part(bone, "bone")) == name) return gltf_int(bone, "node");
  }
  return kNoNode;
}

GltfSkin gltf_skin(const GltfDocument& file, const GltfRig& skeleton, int skin) {
  const Json& own = file.item("skins", skin);
  GltfSkin result;
  for (const Json& joint : gltf_list(own, "joints")) result.joints.push_back(skeleton.place[gltf_int(joint)]);
  if (size_of(result.joints) > kMaxBones) fail("a skin has more joints than the limit of {}", kMaxBones);
  const int accessor = gltf_int(own, "inverseBindMatrices");
  if (accessor < 0) return result;
  if (gltf_int(file.item("accessors", accessor), "count") > kMaxBones)
    fail("a skin has more bind matrices than the limit of {}", kMaxBones);
  const Grid<float> binds = file.read(accessor, 16);
  if (binds.rows() < size_of(result.joints)) fail("a skin has fewer bind matrices than joints");
  for (int slot = 0; slot < size_of(result.joints); ++slot)
    result.inverse_binds.emplace_back(Eigen::Matrix4f(binds.row(slot).data())).makeAffine();
  return result;
}

GltfRig gltf_rig(const GltfDocument& file, const BoneMap& chosen) {
  GltfRig result{{.name = "posebake", .nodes = nodes_of(file)}};
  Rig& rig = result.rig;
  read_humanoid(file, rig);
  result.place = sort_parents_first(rig);

  if (rig.kind == RigKind::Vrm0) rig.axes = Quat(0, 0, 1, 0);  // It faces -Z.
  for (const RigNode& node : rig.nodes) {
    result.world.push_back((node.parent == kNoNode ? Eigen::Affine3f(rig.axes) : result.world[node.parent]) *
                           local_matrix(file.item("nodes", node.in_file)));
  }
  place_nodes(result);
  result.saved = rest_locals(rig);
  result.people = map_people(rig, stated_bones(file, rig), chosen);
  // A VRM's nodes are its T-pose by definition, and its players measure from them.
  if (!is_vrm(rig)) {
    for (const RigPerson& person : result.people) rest_in_bind_pose(file, person, result);
    place_nodes(result);
  }
  rig = rig_of_person(std::move(rig), result.people.front());
  for (const Json& animation : gltf_list(file.json, "animations"))
    rig.clips.push_back(gltf_text(gltf_part(animation, "name")));
  return result;
}

Rig read_gltf_rig(Input& input, const BoneMap& chosen) {
  const std::shared_ptr<GltfDocument> file = load_gltf(input);
  GltfRig skeleton = gltf_rig(*file, chosen);
  note_saved_pose(skeleton, *file);
  read_gltf_mesh(*file, skeleton);
  read_gltf_expressions(*file, skeleton.rig);
  skeleton.rig.eyes = gltf_eyes(*file, skeleton, skeleton.rig);
  skeleton.rig.gltf = file;
  return std::move(skeleton.rig);
}

}  // namespace posebake
