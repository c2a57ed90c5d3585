#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/morph_reader.hpp"
#include "posebake/formats/fbx/rig.hpp"
#include "posebake/formats/io/input.hpp"
#include "posebake/formats/motion_file.hpp"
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

/// A binary file holds an embedded file as it is, and a text file in pieces of Base64.
std::string embedded_bytes(const FbxRecord& content) {
  if (content.value().type == 'R') return std::string(content.value().text());
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  for (const FbxValue& piece : content.values) {
    std::size_t bits = 0;
    unsigned held = 0;
    for (const char digit : piece.text().substr(0, piece.text().find_first_not_of(kDigits))) {
      bits = bits << 6U | kDigits.find(digit);
      held += 6;
      if (held < 8) continue;
      held -= 8;
      bytes += static_cast<char>(bits >> held);
    }
  }
  return bytes;
}

class FbxMeshReader {
 public:
  FbxMeshReader(const FbxDocument& file, const FbxRig& skeleton)
      : file_(file), skeleton_(skeleton), body_(body_nodes(skeleton.rig, skeleton.people)), morphs_(file) {}

  Mesh read(Notes& notes) {
    std::vector<std::pair<int, Object>> others;
    for (int node = 0; node < size_of(skeleton_.nodes); ++node) {
      for (const Object geometry : skeleton_.nodes[node].geometry(file_)) {
        if (!fbx_clusters(file_, geometry).empty() || is_worn(node)) {
          add(node, geometry);
        } else {
          others.emplace_back(node, geometry);
        }
      }
    }
    std::vector<std::string> left_out;
    const bool is_all_rigid = !has_skin_;
    for (const auto& [node, geometry] : others) {
      is_all_rigid ? add(node, geometry) : left_out.push_back(skeleton_.rig.nodes[node].name);
    }
    note_left_out("loose or hidden part", left_out, notes);
    mesh_.morph_targets = morphs_.finish(notes);
    return std::move(mesh_);
  }

 private:
  using ControlPoint = FbxControlPoint;

  /// Whether a rigid mesh is a face, an eye or a hat. The boxes that 3ds Max draws for bones are not.
  bool is_worn(int node) const {
    const FbxRecord& model = *skeleton_.nodes[node].model;
    return skeleton_.rig.descends(node, skeleton_.rig.node_of[Bone::Hips]) && !body_[node] &&
           !skeleton_.rig.nodes[node].is_joint && file_.number(model, "Visibility", 1) != 0;
  }

  /// The bone that a rigid mesh follows, or else its own node.
  int carrier_of(int node) const {
    for (int above = node; above != kNoNode; above = skeleton_.rig.nodes[above].parent) {
      if (skeleton_.rig.nodes[above].is_joint || body_[above]) return above;
    }
    return node;
  }

  /// Each point is placed by the joint that moves it most, since in the bind pose they all agree.
  std::vector<ControlPoint> points_of(int node, Object geometry) const {
    const FbxRecord& model = *skeleton_.nodes[node].model;
    const Affine own = Eigen::Translation3d(file_.vector(model, "GeometricTranslation")) *
                       fbx_rotation(fbx_turn(file_.vector(model, "GeometricRotation"))) *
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
      place(index, skeleton_.nodes[node].rest.world * own);
    const std::vector<Object> clusters = fbx_clusters(file_, geometry);
    if (clusters.size() > kMaxBones) fail("a skin has more joints than the limit of {}", kMaxBones);
    for (const Object cluster : clusters) {
      const int joint = skeleton_.joint_of(file_, cluster);
      const std::optional<Affine> to_joint = fbx_matrix(cluster->child("Transform").value());
      if (joint == kNoNode || !to_joint) continue;
      const std::vector<double> indices = cluster->child("Indexes").value().numbers();
      const std::vector<double> weights = cluster->child("Weights").value().numbers();
      for (std::size_t at = 0; at < std::min(indices.size(), weights.size()); ++at) {
        const int index = nearest_int(indices[at]);
        if (index < 0 || index >= size_of(points))
          fail("a skin moves the point {}, which does not exist", index);
        Vertex& vertex = points[index].vertex;
        const auto weight = static_cast<float>(std::clamp(weights[at], 0.0, 1e6));
        if (weight > std::ranges::max(vertex.weights))
          place(index, skeleton_.nodes[joint].rest.world * *to_joint * own);
        if (const auto slot = std::ranges::min_element(vertex.weights) - vertex.weights.begin();
            weight > vertex.weights[slot])
          std::tie(vertex.nodes[slot], vertex.weights[slot]) = std::pair(joint, weight);
      }
    }
    const int carrier = carrier_of(node);
    for (ControlPoint& point : points) {
      if (point.vertex.weights[0] == 0)
        std::tie(point.vertex.nodes[0], point.vertex.weights[0]) = std::pair(carrier, 1.0F);
    }
    return points;
  }

  int vertex_at(ControlPoint& point, const Vec3& normal, const Eigen::Vector2f& uv) {
    constexpr std::size_t kMostCompared = 16;
    Vertex vertex = point.vertex;
    vertex.normal = unit_or(point.turn * normal, Vec3::Zero());
    vertex.uv = {uv.x(), 1 - uv.y()};
    for (const int known : std::span(point.vertices).last(std::min(point.vertices.size(), kMostCompared))) {
      if (mesh_.vertices[known].normal == vertex.normal && mesh_.vertices[known].uv == vertex.uv)
        return known;
    }
    check_mesh_size(mesh_.vertices.size() + 1, 0);
    point.vertices.push_back(size_of(mesh_.vertices));
    mesh_.vertices.push_back(vertex);
    return point.vertices.back();
  }

  Material material_of(Object source) {
    Material material{.name = fbx_name(*source)};
    const Eigen::Vector3d colour = file_.vector(*source, "DiffuseColor", 0.8);
    for (int part = 0; part < 3; ++part)
      material.colour[part] = colour[part] > 0 ? static_cast<float>(std::min(colour[part], 1.0)) : 0;
    for (const Object texture : file_.children(source, "Texture", "DiffuseColor")) {
      material.colour = {1, 1, 1, 1};  // A texture replaces the colour.
      material.texture = printable(texture->child("RelativeFilename").value().text());
      for (const Object video : file_.children(texture, "Video")) {
        if (!mesh_.embedded.contains(material.texture) && !video->child("Content").value().text().empty())
          mesh_.embedded.emplace(material.texture, embedded_bytes(video->child("Content")));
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
    morphs_.add(geometry, points, mesh_.vertices);
    has_skin_ |= !fbx_clusters(file_, geometry).empty();
  }

  const FbxDocument& file_;
  const FbxRig& skeleton_;
  std::vector<bool> body_;
  Mesh mesh_;
  FbxMorphReader morphs_;
  bool has_skin_ = false;
};

}  // namespace

Mesh fbx_mesh(const FbxDocument& file, const FbxRig& skeleton, Notes& notes) {
  return FbxMeshReader(file, skeleton).read(notes);
}

}  // namespace posebake
