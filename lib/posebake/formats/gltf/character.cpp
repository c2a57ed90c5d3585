#include "posebake/formats/gltf/character.hpp"

#include "posebake/core/mesh.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/document.hpp"
#include "posebake/formats/io/companion.hpp"
#include "posebake/formats/io/image.hpp"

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

void note_lost_texture(const std::string& name, const std::string& cause, Notes& notes) {
  notes.push_back(
      warning("write", "lost_texture", fmt::format("the texture {} is left out: {}", quote(name), cause)));
}

/// The source's nodes and skins, without what refers to its meshes, cameras and extensions.
void copy_skeleton(GlbBuilder& glb, const Rig& rig) {
  const GltfDocument& source = *rig.gltf;
  for (const Json& node : source.json.at("nodes")) {
    Json& copy = glb.json["nodes"].emplace_back(Json::object());
    for (const char* key : {"name", "children", "matrix", "translation", "rotation", "scale"}) {
      if (node.contains(key)) copy[key] = node[key];
    }
  }
  for (const tinygltf::Skin& skin : source.model.skins) {
    Json copy{{"joints", skin.joints}};
    if (!skin.name.empty()) copy["name"] = skin.name;
    if (skin.skeleton >= 0) copy["skeleton"] = skin.skeleton;
    if (skin.inverseBindMatrices >= 0) {
      const Grid<float> binds = source.read(skin.inverseBindMatrices, 16);
      ByteWriter values;
      for (const float value : binds.cells()) values.put(value);
      copy["inverseBindMatrices"] = glb.add_accessor(values, binds.rows(), "MAT4");
    }
    glb.json["skins"].push_back(std::move(copy));
  }
}

/// The whole source but its animations, with every buffer and image inside the one file.
void copy_document(GlbBuilder& glb, const GltfDocument& source, Notes& notes) {
  glb.json = source.json;
  glb.json.erase("animations");
  if (const int count = size_of(source.model.animations); count > 0)
    notes.push_back({"write", "left_out", counted(count, "animation") + " of the avatar left out", count});
  std::vector<std::size_t> starts;
  starts.reserve(source.model.buffers.size());
  for (const tinygltf::Buffer& buffer : source.model.buffers)
    starts.push_back(glb.append({reinterpret_cast<const char*>(buffer.data.data()), buffer.data.size()}));
  for (std::size_t index = 0; index < source.model.bufferViews.size(); ++index) {
    const tinygltf::BufferView& view = source.model.bufferViews[index];
    glb.json["bufferViews"][index].update(
        {{"buffer", 0}, {"byteOffset", gltf_item(starts, view.buffer, "buffer") + view.byteOffset}});
  }
  for (int index = 0; index < size_of(source.model.images); ++index) {
    const tinygltf::Image& image = source.model.images[index];
    if (image.bufferView >= 0) continue;
    Image own;
    try {
      if (!source.images.contains(index)) fail("it is not in the model's folder");
      const std::string& bytes = source.images.at(index);
      own = bytes.starts_with("RIFF")      ? Image{bytes, "image/webp"}
            : bytes.starts_with("\xABKTX") ? Image{bytes, "image/ktx2"}
                                           : portable_image(bytes);
    } catch (const Error& error) {
      note_lost_texture(image.uri, error.what(), notes);
      own = {png_of("\xFF\xFF\xFF", 1, 1, 3), "image/png"};  // Its materials still need one.
    }
    const std::size_t view = glb.add_view(own.bytes);
    glb.json["images"][index].erase("uri");
    glb.json["images"][index].update({{"bufferView", view}, {"mimeType", own.mime_type}});
  }
}

/// Writes the mesh of a model that is no glTF.
class MeshWriter {
 public:
  MeshWriter(GlbBuilder& glb, const Mesh& mesh, Notes& notes) : glb_(glb), mesh_(mesh), notes_(notes) {}

  /// Returns the mesh's index.
  std::size_t write() {
    const Json attributes = add_vertices();
    Json primitives = Json::array();
    std::span triangles(mesh_.triangles);
    const auto add_primitive = [&](const Material& material, std::size_t count) {
      if (count == 0) return;
      ByteWriter corners;
      for (const auto& triangle : triangles.first(count)) {
        for (const int corner : triangle) corners.put(corner);
      }
      triangles = triangles.subspan(count);
      primitives.push_back(
          {{"attributes", attributes},
           {"indices", glb_.add_accessor(corners, 3 * count, "SCALAR", GltfComponent::UnsignedInt)},
           {"material", add_material(material)}});
    };
    for (const Material& material : mesh_.materials)
      add_primitive(material, std::min<std::size_t>(material.triangles, triangles.size()));
    add_primitive({.name = "material"}, triangles.size());
    glb_.json["meshes"].push_back({{"primitives", primitives}});
    return glb_.json["meshes"].size() - 1;
  }

 private:
  Json add_vertices() {
    std::array<ByteWriter, 5> values;
    Eigen::AlignedBox3f box;
    for (const Vertex& vertex : mesh_.vertices) {
      box.extend(vertex.position);
      values[0].put(vertex.position);
      values[1].put(vertex.normal);
      for (const float part : vertex.uv) values[2].put(part);
      for (const int node : vertex.nodes) values[3].put(static_cast<std::uint16_t>(node));
      for (const float weight : vertex.weights) values[4].put(weight);
    }
    const std::size_t count = mesh_.vertices.size();
    const std::size_t positions = glb_.add_accessor(values[0], count, "VEC3");
    glb_.json["accessors"][positions].update(
        {{"min", numbers_of(box.min())}, {"max", numbers_of(box.max())}});
    return {{"POSITION", positions},
            {"NORMAL", glb_.add_accessor(values[1], count, "VEC3")},
            {"TEXCOORD_0", glb_.add_accessor(values[2], count, "VEC2")},
            {"JOINTS_0", glb_.add_accessor(values[3], count, "VEC4", GltfComponent::UnsignedShort)},
            {"WEIGHTS_0", glb_.add_accessor(values[4], count, "VEC4")}};
  }

  struct Texture {
    int index = -1;
    bool has_alpha = false;
  };

  Texture add_texture(const std::string& name) {
    const auto [known, is_new] = textures_.try_emplace(name);
    if (name.empty() || !is_new) return known->second;
    try {
      std::optional<std::string> bytes = read_companion(mesh_.folder, name);
      if (!bytes) fail("it is not in the model's folder");
      const Image image = portable_image(std::move(*bytes));
      const std::size_t view = glb_.add_view(image.bytes);
      glb_.json["images"].push_back({{"bufferView", view}, {"mimeType", image.mime_type}});
      const std::size_t source = glb_.json["images"].size() - 1;
      glb_.json["textures"].push_back({{"source", source}});
      known->second = {size_of(glb_.json["textures"]) - 1, image.has_alpha};
    } catch (const Error& error) {
      note_lost_texture(name, error.what(), notes_);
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

void add_skinned_mesh(GlbBuilder& glb, const Rig& rig, Notes& notes) {
  ByteWriter binds;
  for (const RigNode& node : rig.nodes) {
    const Eigen::Affine3f bind(Eigen::Scaling(1 / node.scale) * node.rotation.conjugate() *
                               Eigen::Translation3f(-node.position));
    for (const float value : bind.matrix().reshaped()) binds.put(value);
  }
  const std::size_t accessor = glb.add_accessor(binds, rig.nodes.size(), "MAT4");
  glb.json["skins"].back()["inverseBindMatrices"] = accessor;
  const std::size_t mesh = MeshWriter(glb, *rig.mesh, notes).write();
  const std::size_t skin = glb.json["skins"].size() - 1;
  glb.json["nodes"].push_back(
      {{"name", rig.find("Body") == kNoNode ? "Body" : "Skin"}, {"mesh", mesh}, {"skin", skin}});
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
    expecting_gltf([&] { with_mesh ? copy_document(glb, *rig.gltf, notes) : copy_skeleton(glb, rig); });
    const NodePose rest = rest_locals(rig);
    for (int index = 0; index < size_of(rig.nodes); ++index) {
      Json& node = glb.json["nodes"][indices.emplace_back(rig.nodes[index].in_file)];
      // A node with a matrix cannot be animated.
      if (std::ranges::count(rig.node_of, index) > 0 && node.erase("matrix") > 0)
        set_rest(node, rig, index, rest[index]);
    }
    if (with_mesh || glb.json.contains("skins")) return indices;
  } else {
    const std::size_t first = add_nodes(glb, rig);
    for (std::size_t index = 0; index < rig.nodes.size(); ++index) indices.push_back(first + index);
  }
  // A skin makes importers take the nodes for bones.
  Json joints = Json::array();
  for (std::size_t index = 0; index < indices.size(); ++index) {
    if (rig.nodes[index].is_joint || std::ranges::count(rig.node_of, index) > 0)
      joints.push_back(indices[index]);
  }
  glb.json["skins"].push_back({{"joints", joints}});
  if (with_mesh) add_skinned_mesh(glb, rig, notes);
  return indices;
}

void add_scene(GlbBuilder& glb) {
  if (glb.json.contains("scenes")) return;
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
  glb.json["scene"] = 0;
  glb.json["scenes"] = Json::array({{{"nodes", roots}}});
}

}  // namespace posebake
