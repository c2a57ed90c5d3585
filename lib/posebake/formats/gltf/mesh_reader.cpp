// Gathers a glTF's meshes and their morph targets as the rig's rest pose shows them.
#include "posebake/core/limits.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/formats/gltf/targets.hpp"
#include "posebake/formats/rigs/face_rig.hpp"
#include "posebake/formats/rigs/skin.hpp"

namespace posebake {
namespace {

constexpr int kGltfTriangles = 4;  // A primitive's modes. Those below are points and lines.
constexpr int kGltfFan = 6;
/// Each target is read for all vertices of its primitive, however few it moves. This is the most of that.
constexpr std::size_t kMaxTargetVertices = 200'000'000;
/// Metres. Exporters leave rounding of this size on vertices that a target does not move.
constexpr float kLeastMorphOffset = 1e-6F;

class GltfMeshReader {
 public:
  GltfMeshReader(const GltfDocument& file, const GltfRig& skeleton, Notes& notes)
      : file_(file), skeleton_(skeleton), notes_(notes) {}

  Mesh read() {
    mesh_.file = file_.path;
    const Json& nodes = gltf_list(file_.json, "nodes");
    const bool has_skin = std::any_of(nodes.begin(), nodes.end(), [](const Json& node) {
      return node.contains("mesh") && node.contains("skin");
    });
    const std::map<int, Span> targets = name_targets();
    const Rig& rig = skeleton_.rig;
    for (int index = 0; index < size_of(nodes); ++index) {
      if (!nodes[index].contains("mesh")) continue;
      // Beside a skin, a rigid mesh is a prop unless it is part of the head. Without one, it is the body.
      const bool is_prop = has_skin && !nodes[index].contains("skin") && !targets.contains(index) &&
                           !rig.descends(skeleton_.place[index], rig.node_of[Bone::Head]);
      if (!is_prop) add_mesh(index, targets.contains(index) ? targets.at(index) : Span());
    }
    std::vector<std::string> names;
    names.reserve(lost_.size());
    for (const auto& entry : lost_) names.push_back(mesh_.morph_targets[entry.first].name);
    if (!lost_.empty()) notes_.push_back(lost_morphs(names, lost_.begin()->second));
    return std::move(mesh_);
  }

 private:
  /// Returns the targets of each node that has any.
  std::map<int, Span> name_targets() {
    std::map<int, Span> targets;
    try {
      for (const MorphedNode& owner : morphed_nodes(file_)) {
        targets[owner.node] = {owner.first, owner.first + size_of(owner.names)};
        for (const std::string& name : owner.names) mesh_.morph_targets.push_back({name});
      }
    } catch (const Error& error) {
      notes_.push_back(
          warning("avatar", "lost_morph", fmt::format("the avatar's morphs are left out: {}", error.what())));
    }
    return targets;
  }

  void add_mesh(int node, Span targets) {
    const Json& mesh = file_.item("meshes", gltf_int(file_.item("nodes", node), "mesh"));
    if (gltf_part(mesh, "extras", kStandInProperty) == true) return;
    bind(node);
    std::map<std::string, Span> added;  // Primitives often share their vertices.
    for (const Json& primitive : gltf_list(mesh, "primitives")) {
      const Json& attributes = gltf_part(primitive, "attributes");
      const int mode = primitive.contains("mode") ? gltf_int(primitive, "mode") : kGltfTriangles;
      if (mode < kGltfTriangles || !attributes.contains("POSITION")) continue;
      const int positions = gltf_int(attributes, "POSITION");
      if (gltf_part(primitive, "extensions").contains("KHR_draco_mesh_compression") &&
          !file_.item("accessors", positions).contains("bufferView"))
        fail("it is compressed with Draco; export it again without that");
      const auto [known, is_new] =
          added.try_emplace(fmt::format("{} {}", positions, gltf_int(attributes, "TEXCOORD_0")));
      if (is_new) {
        known->second = add_vertices(attributes);
        const Json& own = gltf_part(primitive, "targets");
        for (int slot = 0; slot < std::min(size_of(own), targets.length()); ++slot)
          add_offsets(own[slot], known->second, targets.begin + slot);
      }
      const int before = size_of(mesh_.triangles);
      add_triangles(gltf_int(primitive, "indices"), mode, known->second);
      mesh_.materials.push_back(material_of(gltf_int(primitive, "material")));
      mesh_.materials.back().triangles = size_of(mesh_.triangles) - before;
    }
  }

  Material material_of(int index) {
    if (index < 0) return {.name = "material"};
    const Json& own = file_.item("materials", index);
    Material material{.name = gltf_text(gltf_part(own, "name")),
                      .double_sided = gltf_part(own, "doubleSided") == true};
    // Older files, such as Sketchfab's, have only the extension.
    const Json& usual = gltf_part(own, "pbrMetallicRoughness");
    const Json& glossy = gltf_part(own, "extensions", "KHR_materials_pbrSpecularGlossiness");
    const Json& colour =
        glossy.is_null() ? gltf_list(usual, "baseColorFactor") : gltf_list(glossy, "diffuseFactor");
    const std::string mode = gltf_text(gltf_part(own, "alphaMode"));
    for (int part = 0; part < std::min(size_of(colour), mode == "MASK" || mode == "BLEND" ? 4 : 3); ++part) {
      // glTF's colours are linear, and a square root is near enough to sRGB's curve.
      const float value = std::clamp(gltf_float(colour[part], 1), 0.0F, 1.0F);
      material.colour[part] = part < 3 ? std::sqrt(value) : value;
    }
    const int texture = gltf_int(glossy.is_null() ? gltf_part(usual, "baseColorTexture", "index")
                                                  : gltf_part(glossy, "diffuseTexture", "index"));
    const int source = texture < 0 ? -1 : gltf_int(file_.item("textures", texture), "source");
    if (source < 0) return material;
    material.texture = file_.image_path(source);
    if (!material.texture.empty()) return material;
    material.texture = fmt::format("image {}", source);
    if (mesh_.embedded.contains(material.texture)) return material;
    image_bytes_ += (mesh_.embedded[material.texture] = file_.image_bytes(source)).size();
    if (image_bytes_ > kMaxModelBytes)
      fail("its textures have more bytes than the limit of {}", kMaxModelBytes);
    return material;
  }

  void bind(int node) {
    const int index = gltf_int(file_.item("nodes", node), "skin");
    is_skinned_ = index >= 0;
    const GltfSkin skin =
        is_skinned_ ? gltf_skin(file_, skeleton_, index) : GltfSkin{{skeleton_.place[node]}};
    joints_ = skin.joints;
    to_rest_.clear();
    for (std::size_t slot = 0; slot < joints_.size(); ++slot) {
      to_rest_.push_back(skeleton_.world[joints_[slot]]);
      if (!skin.inverse_binds.empty()) to_rest_.back() = to_rest_.back() * skin.inverse_binds[slot];
    }
  }

  Span add_vertices(const Json& attributes) {
    const int accessor = gltf_int(attributes, "POSITION");
    check_mesh_size(mesh_.vertices.size() + std::max(0, gltf_int(file_.item("accessors", accessor), "count")),
                    0);
    const Grid<float> positions = file_.read(accessor, 3);
    const auto optional = [&](const char* name, int width, float fallback) {
      Grid<float> values =
          attributes.contains(name) ? file_.read(gltf_int(attributes, name), width) : Grid<float>();
      return values.rows() == positions.rows() ? values : Grid<float>(positions.rows(), width, fallback);
    };
    const auto influences = [&](const char* name, float rigid) {
      if (!is_skinned_) return Grid<float>(positions.rows(), kInfluences, rigid);
      if (!attributes.contains(name)) fail("a skinned primitive has no {}", name);
      Grid<float> values = file_.read(gltf_int(attributes, name), kInfluences);
      if (values.rows() != positions.rows()) fail("a primitive's {} does not match its positions", name);
      return values;
    };
    const Grid<float> slots = influences("JOINTS_0", 0);
    const Grid<float> weights = influences("WEIGHTS_0", 1);
    const Grid<float> normals = optional("NORMAL", 3, 0);
    const Grid<float> uvs = optional("TEXCOORD_0", 2, 0);
    const int first = size_of(mesh_.vertices);
    turns_.clear();
    for (int row = 0; row < positions.rows(); ++row) {
      Vertex& vertex = mesh_.vertices.emplace_back(Vertex{.uv = {uvs(row, 0), uvs(row, 1)}});
      Mat3 turn = Mat3::Zero();
      float sum = 0;
      for (int part = 0; part < kInfluences; ++part) {
        const float weight = weights(row, part);
        if (weight <= 0) continue;
        const int slot = nearest_int(slots(row, part));
        if (slot < 0 || slot >= size_of(joints_))
          fail("a vertex has the joint {}, which does not exist", slot);
        vertex.nodes[part] = joints_[slot];
        vertex.weights[part] = weight;
        vertex.position += weight * (to_rest_[slot] * Vec3(positions.row(row).data()));
        turn += weight * to_rest_[slot].linear();
        sum += weight;
      }
      if (sum > 0) vertex.position /= sum;
      vertex.normal = turn * Vec3(normals.row(row).data());
      turns_.emplace_back(sum > 0 ? turn / sum : turn);
    }
    return {first, size_of(mesh_.vertices)};
  }

  /// For the vertices that were added last. A target that is damaged in one primitive moves nothing in any.
  void add_offsets(const Json& given, Span vertices, int index) {
    MorphTarget& target = mesh_.morph_targets[index];
    if (lost_.contains(index) || !given.contains("POSITION")) return;
    try {
      const int accessor = gltf_int(given, "POSITION");
      if (gltf_int(file_.item("accessors", accessor), "count") != vertices.length())
        fail("it does not have one offset for each vertex");
      vertices_read_ += vertices.length();
      if (vertices_read_ > kMaxTargetVertices)
        fail("the targets span more vertices than the limit of {}", kMaxTargetVertices);
      const Grid<float> offsets = file_.read(accessor, 3);
      for (int row = 0; row < offsets.rows(); ++row) {
        const Vec3 offset = turns_[row] * Vec3(offsets.row(row).data());
        if (offset.cwiseAbs().sum() < kLeastMorphOffset) continue;
        if (++offsets_kept_ > kMaxMorphOffsets)
          fail("the targets move more vertices than the limit of {}", kMaxMorphOffsets);
        target.vertices.push_back(vertices.begin + row);
        target.offsets.push_back(offset);
      }
    } catch (const Error& error) {
      lost_[index] = error.what();
      target = {target.name};
    }
  }

  void add_triangles(int accessor, int mode, Span vertices) {
    const Grid<float> indices = accessor < 0 ? Grid<float>() : file_.read(accessor, 1);
    const int count = indices.empty() ? vertices.length() : indices.rows();
    const int step = mode == kGltfTriangles ? 3 : 1;
    check_mesh_size(0, mesh_.triangles.size() + count / step);
    const auto corner = [&](int at) {
      const int index = indices.empty() ? at : nearest_int(indices(at, 0));
      if (index < 0 || index >= vertices.length())
        fail("a triangle has the vertex {}, which does not exist", index);
      return vertices.begin + index;
    };
    for (int at = 0; at + 2 < count; at += step) {
      auto& triangle = mesh_.triangles.emplace_back(
          std::array{corner(mode == kGltfFan ? 0 : at), corner(at + 1), corner(at + 2)});
      // Every second triangle of a strip runs the other way round.
      if (step == 1 && mode != kGltfFan && at % 2 == 1) std::swap(triangle[1], triangle[2]);
    }
  }

  const GltfDocument& file_;
  const GltfRig& skeleton_;
  Notes& notes_;
  Mesh mesh_;
  bool is_skinned_ = false;
  std::vector<int> joints_;  ///< Of the skin in hand, as the rig's nodes.
  std::vector<Eigen::Affine3f> to_rest_;
  std::vector<Mat3> turns_;          ///< From the file's space to the rest pose, for each vertex in hand.
  std::map<int, std::string> lost_;  ///< Why each damaged target is left out.
  std::size_t vertices_read_ = 0;
  std::size_t offsets_kept_ = 0;
  std::size_t image_bytes_ = 0;
};

}  // namespace

void read_gltf_mesh(const GltfDocument& file, GltfRig& skeleton) {
  give_mesh(skeleton.rig, [&] { return GltfMeshReader(file, skeleton, skeleton.rig.notes).read(); });
}

}  // namespace posebake
