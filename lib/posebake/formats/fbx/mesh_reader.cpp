#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/rig.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/rigs/skin.hpp"

namespace posebake {
namespace {

using Object = FbxDocument::Object;

/// Normals, texture coordinates or materials, which a mesh may give for each corner, point or polygon.
class Layer {
 public:
  Layer(const FbxRecord& element, const char* values, const char* indices)
      : mapping_(element.child("MappingInformationType").value().text()),
        values_(element.child(values).value().numbers()),
        indices_(element.child("ReferenceInformationType").value().text() == "Direct"
                     ? std::vector<double>()
                     : element.child(indices).value().numbers()) {}

  /// Zeros where it has none.
  template <int Width>
  Eigen::Matrix<float, Width, 1> at(int corner, int point, int polygon) const {
    int index = mapping_ == "ByPolygonVertex" ? corner
                : mapping_ == "ByPolygon"     ? polygon
                : mapping_ == "AllSame"       ? 0
                                              : point;
    if (index < size_of(indices_)) index = nearest_int(indices_[index]);
    if (index < 0 || index >= size_of(values_) / Width) return Eigen::Matrix<float, Width, 1>::Zero();
    return Eigen::Matrix<double, Width, 1>(&values_[std::size_t{Width} * index])
        .cwiseMax(-1e9)
        .cwiseMin(1e9)
        .template cast<float>();
  }

 private:
  std::string_view mapping_;
  std::vector<double> values_;
  std::vector<double> indices_;
};

class FbxMeshReader {
 public:
  FbxMeshReader(const FbxDocument& file, const FbxRig& skeleton) : file_(file), skeleton_(skeleton) {}

  Mesh read() {
    for (const bool wants_skin : {true, false}) {
      for (int node = 0; node < size_of(skeleton_.nodes); ++node) {
        for (const Object geometry : file_.children(skeleton_.nodes[node].model, "Geometry")) {
          if (!clusters_of(geometry).empty() == wants_skin) add(node, geometry);
        }
      }
      if (!mesh_.vertices.empty()) break;
    }
    return std::move(mesh_);
  }

 private:
  /// One of the mesh's own points, of which each differing corner becomes a vertex.
  struct ControlPoint {
    Vertex vertex;
    Eigen::Matrix3f turn = Eigen::Matrix3f::Identity();
    int last_vertex = -1;
  };

  std::vector<Object> clusters_of(Object geometry) const {
    for (const Object skin : file_.children(geometry, "Deformer")) {
      if (skin->value(2).text() == "Skin") return file_.children(skin, "Deformer");
    }
    return {};
  }

  /// Each point is placed by the joint that moves it most, since in the bind pose they all agree.
  std::vector<ControlPoint> points_of(int node, Object geometry) const {
    const FbxRecord& model = *skeleton_.nodes[node].model;
    const Affine own = Eigen::Translation3d(file_.vector(model, "GeometricTranslation")) *
                       fbx_rotation(file_.vector(model, "GeometricRotation")) *
                       Eigen::Scaling(file_.vector(model, "GeometricScaling", 1));
    check_mesh_size(mesh_.vertices.size() + geometry->child("Vertices").value().count / 3, 0);
    const std::vector<double> places = geometry->child("Vertices").value().numbers();
    std::vector<ControlPoint> points(places.size() / 3);
    const auto place = [&](std::size_t index, const Affine& to_rest) {
      points[index].vertex.position =
          (to_rest * Eigen::Vector3d(&places[3 * index])).cwiseMax(-1e9).cwiseMin(1e9).cast<float>();
      points[index].turn = to_rest.linear().cwiseMax(-1e9).cwiseMin(1e9).cast<float>();
    };
    for (std::size_t index = 0; index < points.size(); ++index)
      place(index, skeleton_.nodes[node].rest * own);
    const std::vector<Object> clusters = clusters_of(geometry);
    if (clusters.size() > kMaxBones) fail("a skin has more joints than the limit of {}", kMaxBones);
    for (const Object cluster : clusters) {
      const std::vector<Object> links = file_.children(cluster, "Model");
      const auto joint =
          std::ranges::find(skeleton_.nodes, links.empty() ? nullptr : links[0], &FbxNode::model);
      const std::optional<Affine> to_joint = fbx_matrix(cluster->child("Transform").value());
      if (joint == skeleton_.nodes.end() || !to_joint) continue;
      const std::vector<double> indices = cluster->child("Indexes").value().numbers();
      const std::vector<double> weights = cluster->child("Weights").value().numbers();
      for (std::size_t at = 0; at < std::min(indices.size(), weights.size()); ++at) {
        const int index = nearest_int(indices[at]);
        if (index < 0 || index >= size_of(points))
          fail("a skin moves the point {}, which does not exist", index);
        Vertex& vertex = points[index].vertex;
        const auto weight = static_cast<float>(std::clamp(weights[at], 0.0, 1e6));
        if (weight > std::ranges::max(vertex.weights)) place(index, joint->rest * *to_joint * own);
        if (const auto slot = std::ranges::min_element(vertex.weights) - vertex.weights.begin();
            weight > vertex.weights[slot])
          std::tie(vertex.nodes[slot], vertex.weights[slot]) =
              std::pair(static_cast<int>(joint - skeleton_.nodes.begin()), weight);
      }
    }
    for (ControlPoint& point : points) {
      if (point.vertex.weights[0] == 0)
        std::tie(point.vertex.nodes[0], point.vertex.weights[0]) = std::pair(node, 1.0F);
    }
    return points;
  }

  int vertex_at(ControlPoint& point, const Vec3& normal, const Eigen::Vector2f& uv) {
    constexpr int kMostCompared = 16;
    Vertex vertex = point.vertex;
    vertex.normal = unit_or(point.turn * normal, Vec3::Zero());
    vertex.uv = {uv.x(), 1 - uv.y()};
    for (int known = point.last_vertex, tried = 0; known >= 0 && tried < kMostCompared;
         known = earlier_[known], ++tried) {
      if (mesh_.vertices[known].normal == vertex.normal && mesh_.vertices[known].uv == vertex.uv)
        return known;
    }
    check_mesh_size(mesh_.vertices.size() + 1, 0);
    earlier_.push_back(std::exchange(point.last_vertex, size_of(mesh_.vertices)));
    mesh_.vertices.push_back(vertex);
    return point.last_vertex;
  }

  Material material_of(Object source) {
    Material material{.name = fbx_name(*source)};
    const Eigen::Vector3d colour = file_.vector(*source, "DiffuseColor", 0.8);
    for (int part = 0; part < 3; ++part)
      material.colour[part] = colour[part] > 0 ? static_cast<float>(std::min(colour[part], 1.0)) : 0;
    for (const Object texture : file_.children(source, "Texture", "DiffuseColor")) {
      material.colour = {1, 1, 1, 1};  // A texture replaces the colour.
      material.texture = texture->child("RelativeFilename").value().text();
      for (const Object video : file_.children(texture, "Video")) {
        if (const std::string_view bytes = video->child("Content").value().text(); !bytes.empty())
          mesh_.embedded.try_emplace(material.texture, bytes);
      }
    }
    return material;
  }

  void add(int node, Object geometry) {
    std::vector<ControlPoint> points = points_of(node, geometry);
    check_mesh_size(0, mesh_.triangles.size() + geometry->child("PolygonVertexIndex").value().count / 3);
    const std::vector<double> corners = geometry->child("PolygonVertexIndex").value().numbers();
    const Layer normals(geometry->child("LayerElementNormal"), "Normals", "NormalsIndex");
    const Layer uvs(geometry->child("LayerElementUV"), "UV", "UVIndex");
    const Layer slots(geometry->child("LayerElementMaterial"), "Materials", "");
    const std::vector<Object> materials = file_.children(skeleton_.nodes[node].model, "Material");
    std::vector<std::vector<std::array<int, 3>>> triangles(std::max<std::size_t>(materials.size(), 1));
    std::vector<int> outline;
    for (int corner = 0, polygon = 0; corner < size_of(corners); ++corner) {
      // A polygon's last corner is negative.
      const int point =
          corners[corner] < 0 ? -1 - nearest_int(corners[corner]) : nearest_int(corners[corner]);
      if (point < 0 || point >= size_of(points))
        fail("a polygon has the point {}, which does not exist", point);
      outline.push_back(
          vertex_at(points[point], normals.at<3>(corner, point, polygon), uvs.at<2>(corner, point, polygon)));
      if (corners[corner] >= 0) continue;
      if (points[point].turn.determinant() < 0) std::ranges::reverse(outline);
      const int slot =
          std::clamp(nearest_int(slots.at<1>(corner, point, polygon++)[0]), 0, size_of(triangles) - 1);
      for (std::size_t at = 2; at < outline.size(); ++at)
        triangles[slot].push_back({outline[0], outline[at - 1], outline[at]});
      outline.clear();
    }
    for (std::size_t slot = 0; slot < triangles.size(); ++slot) {
      mesh_.materials.push_back(materials.empty() ? Material{.name = "material"}
                                                  : material_of(materials[slot]));
      mesh_.materials.back().triangles = size_of(triangles[slot]);
      mesh_.triangles.insert(mesh_.triangles.end(), triangles[slot].begin(), triangles[slot].end());
    }
    check_mesh_size(0, mesh_.triangles.size());
  }

  const FbxDocument& file_;
  const FbxRig& skeleton_;
  Mesh mesh_;
  std::vector<int> earlier_;  ///< For each vertex, the one that was made of the same point before it.
};

}  // namespace

Mesh fbx_mesh(const FbxDocument& file, const FbxRig& skeleton) {
  return FbxMeshReader(file, skeleton).read();
}

}  // namespace posebake
