#include "posebake/formats/rigs/skin.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/companion.hpp"
#include "posebake/formats/rigs/face_rig.hpp"

namespace posebake {
namespace {

void check_and_normalise(const Rig& rig, int index, Vertex& vertex) {
  if (!(vertex.position.cwiseAbs().sum() < kMaxCoordinate)) fail("vertex {} has no valid position", index);
  if (!(vertex.normal.cwiseAbs().sum() < kMaxCoordinate)) vertex.normal.setZero();
  if (!vertex.uv.allFinite()) vertex.uv.setZero();
  float sum = 0;
  for (int slot = 0; slot < kInfluences; ++slot) {
    int& node = vertex.nodes[slot];
    float& weight = vertex.weights[slot];
    if (!(std::abs(weight) < kMaxCoordinate)) fail("vertex {} has a weight that is not a number", index);
    if (weight <= 0 || node < 0 || node >= size_of(rig.nodes)) std::tie(node, weight) = std::pair(0, 0.0F);
    // A node counts once.
    for (int earlier = 0; earlier < slot; ++earlier) {
      if (vertex.nodes[earlier] != node || vertex.weights[earlier] == 0) continue;
      sum += weight;
      vertex.weights[earlier] += std::exchange(weight, 0.0F);
      node = 0;
    }
    sum += weight;
  }
  if (sum == 0) sum = vertex.weights[0] = 1;
  for (float& weight : vertex.weights) weight /= sum;
}

/// A vertex without a normal gets that of its triangles.
void complete_normals(Mesh& mesh) {
  std::vector<Vec3> sums(mesh.vertices.size(), Vec3::Zero());
  for (const auto& triangle : mesh.triangles) {
    const auto at = [&](int corner) { return mesh.vertices[triangle[corner]].position; };
    for (const int corner : triangle)
      sums[corner] += unit_or((at(1) - at(0)).cross(at(2) - at(0)), Vec3::Zero());
  }
  for (std::size_t index = 0; index < sums.size(); ++index)
    mesh.vertices[index].normal = unit_or(mesh.vertices[index].normal, unit_or(sums[index], Vec3::UnitY()));
}

/// Makes the materials' triangles add up to the mesh's.
void complete_materials(Mesh& mesh) {
  int left = size_of(mesh.triangles);
  for (Material& material : mesh.materials)
    left -= material.triangles = std::clamp(material.triangles, 0, left);
  mesh.materials.push_back({.name = "material", .triangles = left});
  std::erase_if(mesh.materials, [](const Material& material) { return material.triangles == 0; });
}

/// A target that is damaged keeps its name and its place, and moves nothing.
void check_morph_targets(Mesh& mesh, Notes& notes) {
  std::vector<std::string> lost;
  for (MorphTarget& target : mesh.morph_targets) {
    const std::vector<int>& moved = target.vertices;
    const bool has_vertices =
        moved.empty() || (moved.front() >= 0 && moved.back() < size_of(mesh.vertices) &&
                          std::ranges::adjacent_find(moved, std::greater_equal()) == moved.end());
    const auto is_number = [](const Vec3& offset) { return offset.cwiseAbs().sum() < kMaxCoordinate; };
    if (has_vertices && moved.size() == target.offsets.size() &&
        std::ranges::all_of(target.offsets, is_number))
      continue;
    lost.push_back(target.name);
    target = {target.name};
  }
  if (!lost.empty())
    notes.push_back(lost_morphs(lost, "it moves a vertex that does not exist, or by no valid distance"));
}

}  // namespace

void check_mesh_size(std::size_t vertices, std::size_t triangles) {
  if (vertices > kMaxVertices) fail("it has more vertices than the limit of {}", kMaxVertices);
  if (triangles > kMaxTriangles) fail("it has more triangles than the limit of {}", kMaxTriangles);
}

void give_mesh(Rig& rig, const std::function<Mesh()>& read) {
  try {
    Mesh mesh = read();
    // A texture is an input from now on, though it is read only if a writer wants it.
    for (const Material& material : mesh.materials) find_companion(folder_of(mesh.file), material.texture);
    for (int index = 0; index < size_of(mesh.vertices); ++index)
      check_and_normalise(rig, index, mesh.vertices[index]);
    for (const auto& triangle : mesh.triangles) {
      for (const int corner : triangle) {
        if (corner < 0 || corner >= size_of(mesh.vertices))
          fail("a triangle has the vertex {}, which does not exist", corner);
      }
    }
    check_morph_targets(mesh, rig.notes);
    complete_normals(mesh);
    complete_materials(mesh);
    if (!mesh.triangles.empty()) rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
  } catch (const Error& error) {
    rig.notes.push_back(
        warning("avatar", "unusable_mesh",
                fmt::format("the avatar's mesh is not used, and its body is guessed from its proportions: {}",
                            error.what())));
  }
}

std::vector<bool> skin_joints(const Rig& rig, bool with_mesh) {
  std::vector<bool> is_joint(rig.nodes.size());
  for (std::size_t node = 0; node < is_joint.size(); ++node)
    is_joint[node] = rig.nodes[node].is_joint || std::ranges::count(rig.node_of, node) > 0;
  for (const Vertex& vertex : with_mesh ? std::span(rig.mesh->vertices) : std::span<const Vertex>()) {
    for (int slot = 0; slot < kInfluences; ++slot) {
      if (vertex.weights[slot] > 0) is_joint[vertex.nodes[slot]] = true;
    }
  }
  for (int node = size_of(is_joint) - 1; node >= 0; --node) {
    const int parent = rig.nodes[node].parent;
    for (int above = parent; is_joint[node] && above != kNoNode && !is_joint[parent];
         above = rig.nodes[above].parent)
      is_joint[parent] = is_joint[above];
  }
  return is_joint;
}

std::optional<Image> texture_image(const Mesh& mesh, const std::string& name, Notes& notes) {
  if (name.empty()) return std::nullopt;
  try {
    std::optional<std::string> bytes =
        mesh.embedded.contains(name) ? mesh.embedded.at(name) : read_companion(folder_of(mesh.file), name);
    if (!bytes) fail("it is not in the model's folder");
    return portable_image(std::move(*bytes));
  } catch (const Error& error) {
    notes.push_back(lost_texture(mesh.file, name, error.what()));
    return std::nullopt;
  }
}

Note lost_texture(const std::filesystem::path& model, const std::string& name, const std::string& cause) {
  return warning("write", "lost_texture",
                 fmt::format("the texture {} of the avatar {} is left out: {}", quote(name),
                             printable(to_utf8(model)), cause));
}

}  // namespace posebake
