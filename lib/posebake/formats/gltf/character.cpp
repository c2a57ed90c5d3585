#include "posebake/formats/gltf/character.hpp"

#include "posebake/core/mesh.hpp"
#include "posebake/formats/gltf/copy.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/formats/rigs/output_rig.hpp"
#include "posebake/formats/rigs/skin.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {
namespace {

Json numbers_of(const Vec3& v) { return {v.x(), v.y(), v.z()}; }

void set_rest(Json& node, const Rig& rig, int index, const Transform& rest) {
  const Transform local = in_gltf(rig, index, rest);
  node["translation"] = numbers_of(local.position);
  if (const Quat& turn = local.rotation; !turn.vec().isZero())
    node["rotation"] = {turn.x(), turn.y(), turn.z(), turn.w()};
  if (const float scale = rig.nodes[index].scale / rig.parent_scale(index); scale != 1)
    node["scale"] = {scale, scale, scale};
}

/// A node with a matrix cannot be animated, so it gets the same as a translation, a rotation and a scale.
void split_matrix(Json& node) {
  if (!node.contains("matrix")) return;
  const Eigen::Affine3f matrix = local_matrix(node);
  const Quat turn = look_rotation(matrix.linear().col(2), matrix.linear().col(1));
  node.erase("matrix");
  node["translation"] = numbers_of(matrix.translation());
  node["rotation"] = {turn.x(), turn.y(), turn.z(), turn.w()};
  node["scale"] = numbers_of((turn.conjugate() * matrix.linear()).diagonal());
}

/// Writes a mesh as posebake holds it.
class MeshWriter {
 public:
  MeshWriter(GlbBuilder& glb, const Mesh& mesh, Notes& notes) : glb_(glb), mesh_(mesh), notes_(notes) {}

  /// `slots` are the nodes' places among the skin's joints. Returns the mesh's index.
  std::size_t write(const std::vector<int>& slots) {
    Json primitives = Json::array();
    std::span triangles(mesh_.triangles);
    for (const Material& material : mesh_.materials) {
      primitives.push_back(add_primitive(triangles.first(material.triangles), slots));
      primitives.back()["material"] = add_material(material);
      triangles = triangles.subspan(material.triangles);
    }
    Json mesh{{"primitives", primitives}};
    for (const MorphTarget& target : mesh_.morph_targets)
      mesh["extras"]["targetNames"].push_back(target.name);
    glb_.json["meshes"].push_back(std::move(mesh));
    return glb_.json["meshes"].size() - 1;
  }

 private:
  /// It has only its own vertices, since players keep every target for all vertices of each primitive.
  Json add_primitive(std::span<const std::array<int, 3>> triangles, const std::vector<int>& slots) {
    std::vector<int> used;
    for (const auto& triangle : triangles) used.insert(used.end(), triangle.begin(), triangle.end());
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    ByteWriter corners;
    for (const auto& triangle : triangles) {
      for (const int corner : triangle)
        corners.put(static_cast<int>(std::ranges::lower_bound(used, corner) - used.begin()));
    }
    Json primitive{{"attributes", add_vertices(used, slots)}};
    primitive["indices"] =
        glb_.add_accessor(corners, 3 * triangles.size(), "SCALAR", GltfComponent::UnsignedInt);
    if (!mesh_.morph_targets.empty()) primitive["targets"] = add_targets(used);
    return primitive;
  }

  Json add_vertices(const std::vector<int>& used, const std::vector<int>& slots) {
    std::vector<Vec3> positions;
    std::array<ByteWriter, 4> values;
    for (const int index : used) {
      const Vertex& vertex = mesh_.vertices[index];
      positions.push_back(vertex.position);
      values[0].put(vertex.normal);
      for (const float part : vertex.uv) values[1].put(part);
      for (int part = 0; part < kInfluences; ++part)
        values[2].put(static_cast<std::uint16_t>(vertex.weights[part] > 0 ? slots[vertex.nodes[part]] : 0));
      for (const float weight : vertex.weights) values[3].put(weight);
    }
    const std::size_t count = used.size();
    return {{"POSITION", glb_.add_positions(positions)},
            {"NORMAL", glb_.add_accessor(values[0], count, "VEC3")},
            {"TEXCOORD_0", glb_.add_accessor(values[1], count, "VEC2")},
            {"JOINTS_0", glb_.add_accessor(values[2], count, "VEC4", GltfComponent::UnsignedShort)},
            {"WEIGHTS_0", glb_.add_accessor(values[3], count, "VEC4")}};
  }

  /// Every primitive must list every target. Those that move none of it share one accessor.
  Json add_targets(const std::vector<int>& used) {
    Json targets = Json::array();
    std::optional<std::size_t> still;
    for (const MorphTarget& target : mesh_.morph_targets) {
      std::vector<int> places;
      std::vector<Vec3> offsets;
      for (std::size_t entry = 0; entry < target.vertices.size(); ++entry) {
        const auto found = std::ranges::lower_bound(used, target.vertices[entry]);
        if (found == used.end() || *found != target.vertices[entry]) continue;
        places.push_back(static_cast<int>(found - used.begin()));
        offsets.push_back(target.offsets[entry]);
      }
      if (places.empty() && !still) still = glb_.add_sparse_positions(used.size(), {0}, {Vec3::Zero()});
      targets.push_back(
          {{"POSITION", places.empty() ? *still : glb_.add_sparse_positions(used.size(), places, offsets)}});
    }
    return targets;
  }

  struct Texture {
    int index = -1;
    bool has_alpha = false;
  };

  Texture add_texture(const std::string& name) {
    const auto [known, is_new] = textures_.try_emplace(name);
    if (const std::optional<Image> image = is_new ? texture_image(mesh_, name, notes_) : std::nullopt) {
      const std::size_t view = glb_.add_view(image->bytes);
      glb_.json["images"].push_back({{"bufferView", view}, {"mimeType", image->mime_type}});
      const std::size_t source = glb_.json["images"].size() - 1;
      glb_.json["textures"].push_back({{"source", source}});
      known->second = {size_of(glb_.json["textures"]) - 1, image->has_alpha};
    }
    return known->second;
  }

  std::size_t add_material(const Material& material) {
    // glTF's colours are linear. This cubic is within 0.002 of sRGB's curve, and gives the same bits
    // everywhere.
    const auto linear = [](float c) {
      return std::min(1.0F, c * (c * (c * 0.305306F + 0.682171F) + 0.012523F));
    };
    const auto& colour = material.colour;
    Json surface{{"baseColorFactor", {linear(colour[0]), linear(colour[1]), linear(colour[2]), colour[3]}},
                 {"metallicFactor", 0}};
    const Texture texture = add_texture(material.texture);
    if (texture.index >= 0) surface["baseColorTexture"]["index"] = texture.index;
    glb_.json["materials"].push_back({{"name", material.name},
                                      {"pbrMetallicRoughness", surface},
                                      {"alphaMode", colour[3] < 1       ? "BLEND"
                                                    : texture.has_alpha ? "MASK"
                                                                        : "OPAQUE"},
                                      {"doubleSided", material.double_sided}});
    return glb_.json["materials"].size() - 1;
  }

  GlbBuilder& glb_;
  const Mesh& mesh_;
  Notes& notes_;
  std::map<std::string, Texture> textures_;
};

void add_skinned_mesh(GlbBuilder& glb, const Rig& rig, const std::vector<bool>& is_joint, Notes& notes) {
  ByteWriter binds;
  std::vector<int> slots(rig.nodes.size());
  int count = 0;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (!is_joint[index]) continue;
    slots[index] = count++;
    const RigNode& node = rig.nodes[index];
    const Eigen::Affine3f bind(Eigen::Scaling(1 / node.scale) * node.rotation.conjugate() *
                               Eigen::Translation3f(-node.position));
    for (const float value : bind.matrix().reshaped()) binds.put(value);
  }
  const std::size_t accessor = glb.add_accessor(binds, count, "MAT4");
  glb.json["skins"].back()["inverseBindMatrices"] = accessor;
  const std::size_t mesh = MeshWriter(glb, *rig.mesh, notes).write(slots);
  const std::size_t skin = glb.json["skins"].size() - 1;
  glb.json["nodes"].push_back({{"name", mesh_name(rig)}, {"mesh", mesh}, {"skin", skin}});
}

/// Puts a node that the avatar's file lacks in the place of its one child. Returns its index.
std::size_t insert_node(GlbBuilder& glb, const std::string& name, int child) {
  const std::size_t index = glb.json["nodes"].size();
  for (const auto& [list, key] : {std::pair{"nodes", "children"}, {"scenes", "nodes"}}) {
    if (!glb.json.contains(list)) continue;
    for (Json& item : glb.json[list]) {
      if (item.contains(key)) std::replace(item[key].begin(), item[key].end(), Json(child), Json(index));
    }
  }
  glb.json["nodes"].push_back({{"name", name}, {"children", {child}}});
  return index;
}

}  // namespace

Transform in_gltf(const Rig& rig, int node, Transform local) {
  local.position /= rig.parent_scale(node);
  if (rig.nodes[node].parent == kNoNode && rig.kind == RigKind::Vrm0)
    local = Transform{Vec3::Zero(), rig.axes.conjugate()} * local;
  local.rotation.normalize();
  return local;
}

std::size_t add_nodes(GlbBuilder& glb, const Rig& rig) {
  const NodePose rest = rest_locals(rig);
  Json& nodes = glb.json["nodes"];
  const std::size_t first = nodes.size();
  Json roots = Json::array();
  for (int index = 0; index < size_of(rest); ++index) {
    const RigNode& node = rig.nodes[index];
    nodes.push_back({{"name", node.name}});
    set_rest(nodes.back(), rig, index, rest[index]);
    (node.parent == kNoNode ? roots : nodes[first + node.parent]["children"]).push_back(first + index);
  }
  // A skin's joints need one root, and some programs keep only a scene's first.
  if (roots.size() > 1) nodes.push_back({{"name", "Armature"}, {"children", roots}});
  return first;
}

std::vector<std::size_t> add_character(GlbBuilder& glb, const Rig& rig, bool with_mesh, Notes& notes) {
  std::vector<std::size_t> indices;
  if (rig.gltf) {
    expecting_gltf([&] { with_mesh ? copy_document(glb, *rig.gltf, notes) : copy_skeleton(glb, *rig.gltf); });
    for (int index = 0; index < size_of(rig.nodes); ++index) {
      const RigNode& own = rig.nodes[index];
      indices.push_back(own.in_file != kNoNode ? own.in_file : expecting_gltf([&] {
        return insert_node(glb, own.name, rig.nodes[index + 1].in_file);
      }));
      split_matrix(glb.json["nodes"][indices.back()]);
    }
    if (with_mesh || glb.json.contains("skins")) return indices;
  } else {
    const std::size_t first = add_nodes(glb, rig);
    for (std::size_t index = 0; index < rig.nodes.size(); ++index) indices.push_back(first + index);
  }
  // A skin makes importers take the nodes for bones.
  Json joints = Json::array();
  const std::vector<bool> is_joint = skin_joints(rig, with_mesh);
  for (std::size_t index = 0; index < indices.size(); ++index) {
    if (is_joint[index]) joints.push_back(indices[index]);
  }
  glb.json["skins"].push_back({{"joints", joints}});
  if (with_mesh) add_skinned_mesh(glb, rig, is_joint, notes);
  return indices;
}

Json parentless_nodes(GlbBuilder& glb) {
  std::vector<bool> has_parent(glb.json["nodes"].size());
  for (const Json& node : glb.json["nodes"]) {
    for (const Json& child : node.value("children", Json::array())) {
      if (child.is_number_integer() && child.get<std::size_t>() < has_parent.size())
        has_parent[child.get<std::size_t>()] = true;
    }
  }
  Json roots = Json::array();
  for (std::size_t node = 0; node < has_parent.size(); ++node) {
    if (!has_parent[node]) roots.push_back(node);
  }
  return roots;
}

void add_scene(GlbBuilder& glb) {
  if (glb.json.contains("scenes")) return;
  const Json roots = parentless_nodes(glb);
  glb.json["scene"] = 0;
  glb.json["scenes"] = Json::array({{{"nodes", roots}}});
}

}  // namespace posebake
