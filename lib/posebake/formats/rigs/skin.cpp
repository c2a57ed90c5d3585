#include "posebake/formats/rigs/skin.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"

namespace posebake {
namespace {

void check_and_normalise(const Rig& rig, int index, Vertex& vertex) {
  if (!(vertex.position.cwiseAbs().sum() < kMaxCoordinate)) fail("vertex {} has no valid position", index);
  vertex.normal =
      vertex.normal.cwiseAbs().sum() < kMaxCoordinate ? unit_or(vertex.normal, Vec3::UnitY()) : Vec3::UnitY();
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

}  // namespace

void check_mesh_size(std::size_t vertices, std::size_t triangles) {
  if (vertices > kMaxVertices) fail("it has more vertices than the limit of {}", kMaxVertices);
  if (triangles > kMaxTriangles) fail("it has more triangles than the limit of {}", kMaxTriangles);
}

void give_mesh(Rig& rig, const std::function<Mesh()>& read) {
  try {
    Mesh mesh = read();
    for (int index = 0; index < size_of(mesh.vertices); ++index)
      check_and_normalise(rig, index, mesh.vertices[index]);
    for (const auto& triangle : mesh.triangles) {
      for (const int corner : triangle) {
        if (corner < 0 || corner >= size_of(mesh.vertices))
          fail("a triangle has the vertex {}, which does not exist", corner);
      }
    }
    if (!mesh.triangles.empty()) rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
  } catch (const Error& error) {
    rig.notes.push_back(
        warning("avatar", "unusable_mesh",
                fmt::format("the avatar's mesh is not used, and its body is guessed from its proportions: {}",
                            error.what())));
  }
}

}  // namespace posebake
