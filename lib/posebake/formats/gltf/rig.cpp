#include "posebake/formats/gltf/rig.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/reader.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/rigs/skin.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

template <int Size>
Eigen::Matrix<float, Size, 1> numbers(const std::vector<double>& given,
                                      const std::array<float, Size>& fallback) {
  if (given.empty()) return Eigen::Matrix<float, Size, 1>(fallback.data());
  if (given.size() != Size)
    fail("is not valid glTF: a node's transform has {} numbers, not {}", given.size(), Size);
  return Eigen::Matrix<double, Size, 1>(given.data()).cwiseMax(-1e30).cwiseMin(1e30).template cast<float>();
}

Eigen::Affine3f local_matrix(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return Eigen::Affine3f(Eigen::Matrix4f(numbers<16>(node.matrix, {}).data()));
  return Eigen::Translation3f(numbers<3>(node.translation, {})) *
         Quat(numbers<4>(node.rotation, {0, 0, 0, 1})).normalized() *
         Eigen::Scaling(numbers<3>(node.scale, {1, 1, 1}));
}

void read_humanoid(const Json& json, Rig& rig) {
  const Json extensions = json.value("extensions", Json::object());
  for (const char* name : {"VRMC_vrm", "VRMC_vrm_animation", "VRM"}) {
    if (!extensions.contains(name) || !extensions[name].contains("humanoid") || rig.kind != RigKind::Plain)
      continue;
    const Json& bones = extensions[name]["humanoid"].at("humanBones");
    rig.kind = bones.is_array() ? RigKind::Vrm0 : RigKind::Vrm1;
    for (const auto& item : bones.items()) {
      const std::string given = bones.is_array() ? item.value().value("bone", "") : item.key();
      for (const Bone bone : kAllBones) {
        if (vrm_name(bone, rig.kind == RigKind::Vrm1) == given)
          rig.node_of[bone] = item.value().value("node", kNoNode);
      }
    }
  }
}

/// Null unless the item's `extras` are an object with that key.
Json extra_of(const Json& item, const char* key) {
  const Json extras = item.value("extras", Json());
  return extras.is_object() ? extras.value(key, Json()) : Json();
}

StatedBones stated_bones(const Json& json, const Rig& rig) {
  StatedBones stated;
  for (const RigNode& node : rig.nodes) {
    const Json name = extra_of(json.at("nodes").at(node.in_file), kBoneProperty);
    stated.push_back(name.is_string() ? bone_named(name.get<std::string>()) : std::nullopt);
  }
  return stated;
}

std::vector<RigNode> nodes_of(const tinygltf::Model& model) {
  if (model.nodes.size() > kMaxBones) fail("has {} nodes; the limit is {}", model.nodes.size(), kMaxBones);
  std::vector<RigNode> nodes(model.nodes.size());
  for (int index = 0; index < size_of(nodes); ++index) {
    const tinygltf::Node& own = model.nodes[index];
    nodes[index].name = own.name.empty() ? fmt::format("node{}", index) : own.name;
    nodes[index].in_file = index;
    nodes[index].is_joint = model.skins.empty() && own.mesh < 0;
    for (const int child : own.children) {
      if (child < 0 || child >= size_of(nodes))
        fail("node {} has the child {}, which does not exist", index, child);
      nodes[child].parent = index;
    }
  }
  for (const tinygltf::Skin& skin : model.skins) {
    for (const int joint : skin.joints) {
      gltf_item(model.nodes, joint, "node");
      nodes[joint].is_joint = true;
    }
  }
  return nodes;
}

/// Gathers the meshes as the nodes' rest pose shows them.
class GltfMeshReader {
 public:
  GltfMeshReader(const GltfDocument& file, const GltfRig& skeleton) : file_(file), skeleton_(skeleton) {}

  /// Beside a skin, a rigid mesh is a prop. Without one, such meshes are the body.
  Mesh read() {
    const bool has_skin = std::ranges::any_of(
        file_.model.nodes, [](const auto& node) { return node.mesh >= 0 && node.skin >= 0; });
    for (int index = 0; index < size_of(file_.model.nodes); ++index) {
      const tinygltf::Node& node = file_.model.nodes[index];
      if (node.mesh < 0 || (has_skin && node.skin < 0)) continue;
      bind(index);
      std::map<int, Span> added;  // Primitives often share their vertices.
      for (const tinygltf::Primitive& primitive :
           gltf_item(file_.model.meshes, node.mesh, "mesh").primitives) {
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) continue;
        const int positions = primitive.attributes.at("POSITION");
        if (!added.contains(positions)) added[positions] = add_vertices(primitive, has_skin);
        const int before = size_of(mesh_.triangles);
        add_triangles(primitive, added[positions]);
        mesh_.materials.push_back(material_of(primitive.material));
        mesh_.materials.back().triangles = size_of(mesh_.triangles) - before;
      }
    }
    return std::move(mesh_);
  }

 private:
  Material material_of(int index) {
    const tinygltf::Model& model = file_.model;
    if (index < 0) return {.name = "material"};
    const tinygltf::Material& own = gltf_item(model.materials, index, "material");
    Material material{.name = own.name, .double_sided = own.doubleSided};
    const std::vector<double>& colour = own.pbrMetallicRoughness.baseColorFactor;
    for (std::size_t part = 0; part < std::min<std::size_t>(colour.size(), own.alphaMode == "OPAQUE" ? 3 : 4);
         ++part) {
      // glTF's colours are linear, and a square root is near enough to sRGB's curve.
      const auto value = static_cast<float>(std::clamp(colour[part], 0.0, 1.0));
      material.colour[part] = part < 3 ? std::sqrt(value) : value;
    }
    const int texture = own.pbrMetallicRoughness.baseColorTexture.index;
    const int source = texture < 0 ? -1 : gltf_item(model.textures, texture, "texture").source;
    if (source < 0) return material;
    material.texture = fmt::format("image {}", source);
    if (const auto bytes = file_.image_bytes(source)) mesh_.embedded.try_emplace(material.texture, *bytes);
    return material;
  }

  void bind(int node) {
    const int skin_index = file_.model.nodes[node].skin;
    const tinygltf::Skin* skin = skin_index < 0 ? nullptr : &gltf_item(file_.model.skins, skin_index, "skin");
    joints_ = skin != nullptr ? skin->joints : std::vector{node};
    if (size_of(joints_) > kMaxBones) fail("a skin has more joints than the limit of {}", kMaxBones);
    const Grid<float> binds = skin != nullptr && skin->inverseBindMatrices >= 0
                                  ? file_.read(skin->inverseBindMatrices, 16)
                                  : Grid<float>();
    if (!binds.empty() && binds.rows() < size_of(joints_)) fail("a skin has fewer bind matrices than joints");
    to_rest_.clear();
    for (int slot = 0; slot < size_of(joints_); ++slot) {
      joints_[slot] = skeleton_.place[joints_[slot]];
      to_rest_.push_back(skeleton_.world[joints_[slot]]);
      if (!binds.empty())
        to_rest_.back() = to_rest_.back() * Eigen::Affine3f(Eigen::Matrix4f(binds.row(slot).data()));
    }
  }

  Span add_vertices(const tinygltf::Primitive& primitive, bool is_skinned) {
    const int accessor = primitive.attributes.at("POSITION");
    check_mesh_size(mesh_.vertices.size() + gltf_item(file_.model.accessors, accessor, "accessor").count, 0);
    const Grid<float> positions = file_.read(accessor, 3);
    const auto attribute = [&](const char* name, float rigid) {
      if (!is_skinned) return Grid<float>(positions.rows(), kInfluences, rigid);
      if (!primitive.attributes.contains(name)) fail("a skinned primitive has no {}", name);
      Grid<float> values = file_.read(primitive.attributes.at(name), kInfluences);
      if (values.rows() != positions.rows()) fail("a primitive's {} does not match its positions", name);
      return values;
    };
    const Grid<float> slots = attribute("JOINTS_0", 0);
    const Grid<float> weights = attribute("WEIGHTS_0", 1);
    const auto optional = [&](const char* name, int width) {
      Grid<float> values = primitive.attributes.contains(name)
                               ? file_.read(primitive.attributes.at(name), width)
                               : Grid<float>();
      return values.rows() == positions.rows() ? values : Grid<float>(positions.rows(), width, 0);
    };
    const Grid<float> normals = optional("NORMAL", 3);
    const Grid<float> uvs = optional("TEXCOORD_0", 2);
    const int first = size_of(mesh_.vertices);
    for (int row = 0; row < positions.rows(); ++row) {
      Vertex& vertex =
          mesh_.vertices.emplace_back(Vertex{.normal = Vec3::Zero(), .uv = {uvs(row, 0), uvs(row, 1)}});
      float sum = 0;
      for (int part = 0; part < kInfluences; ++part) {
        const float weight = weights(row, part);
        if (weight <= 0) continue;
        const int slot = nearest_int(slots(row, part));
        vertex.nodes[part] = gltf_item(joints_, slot, "joint");
        vertex.weights[part] = weight;
        vertex.position += weight * (to_rest_[slot] * Vec3(positions.row(row).data()));
        vertex.normal += weight * (to_rest_[slot].linear() * Vec3(normals.row(row).data()));
        sum += weight;
      }
      if (sum > 0) vertex.position /= sum;
    }
    return {first, size_of(mesh_.vertices)};
  }

  void add_triangles(const tinygltf::Primitive& primitive, Span vertices) {
    const Grid<float> indices = primitive.indices < 0 ? Grid<float>() : file_.read(primitive.indices, 1);
    const int count = indices.empty() ? vertices.length() : indices.rows();
    const int step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
    check_mesh_size(0, mesh_.triangles.size() + count / step);
    const auto corner = [&](int at) {
      const int index = indices.empty() ? at : nearest_int(indices(at, 0));
      if (index < 0 || index >= vertices.length())
        fail("a triangle has the vertex {}, which does not exist", index);
      return vertices.begin + index;
    };
    for (int at = 0; at + 2 < count; at += step)
      mesh_.triangles.push_back(
          {corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : at), corner(at + 1), corner(at + 2)});
  }

  const GltfDocument& file_;
  const GltfRig& skeleton_;
  Mesh mesh_;
  std::vector<int> joints_;  ///< Of the skin in hand, as the rig's nodes.
  std::vector<Eigen::Affine3f> to_rest_;
};

}  // namespace

bool is_gltf(std::string_view head) {
  const auto has = [&](const char* key) { return head.find(key) != std::string_view::npos; };
  return is_glb(head) ||
         (trimmed(head).starts_with('{') &&
          (has(R"("componentType")") || has(R"("byteLength")") || (has(R"("asset")") && has(R"("nodes")"))));
}

GltfRig gltf_rig(const GltfDocument& file, const BoneMap& chosen) {
  GltfRig result{{.name = "posebake", .nodes = nodes_of(file.model)}};
  Rig& rig = result.rig;
  expecting_gltf([&] {
    read_humanoid(file.json, rig);
    if (extra_of(file.json, kFromVrm0) == true) rig.kind = RigKind::Vrm0;
  });
  result.place = sort_parents_first(rig);

  if (rig.kind == RigKind::Vrm0) rig.axes = Quat(0, 0, 1, 0);  // It faces -Z.
  for (RigNode& node : rig.nodes) {
    const Eigen::Affine3f world =
        (node.parent == kNoNode ? Eigen::Affine3f(rig.axes) : result.world[node.parent]) *
        local_matrix(file.model.nodes[node.in_file]);
    if (!(world.matrix().cwiseAbs().sum() < kMaxCoordinate))
      fail("the node {} has no valid transform", quote(node.name));
    result.world.push_back(world);
    node.position = world.translation();
    node.rotation = look_rotation(world.linear().col(2), world.linear().col(1));
    node.scale = world.linear().col(1).norm();
    if (std::abs(node.scale - 1) < 1e-4F || node.scale < 1e-8F) node.scale = 1;
  }
  result.people = map_people(rig, expecting_gltf([&] { return stated_bones(file.json, rig); }), chosen);
  rig = rig_of_person(std::move(rig), result.people.front());
  for (const tinygltf::Animation& animation : file.model.animations) rig.clips.push_back(animation.name);
  return result;
}

Rig read_gltf_rig(Input& input, const BoneMap& chosen) {
  const std::shared_ptr<const GltfDocument> file = load_gltf(input);
  GltfRig skeleton = gltf_rig(*file, chosen);
  give_mesh(skeleton.rig, [&] { return GltfMeshReader(*file, skeleton).read(); });
  skeleton.rig.gltf = file;
  return std::move(skeleton.rig);
}

}  // namespace posebake
