#include "posebake/formats/fbx/skin_writer.hpp"

#include <set>

#include "posebake/core/text.hpp"
#include "posebake/formats/fbx/deformers.hpp"
#include "posebake/formats/rigs/skin.hpp"

namespace posebake {
namespace {

FbxDraft layer_element(const char* kind, const char* mapping, const char* reference,
                       std::vector<FbxDraft> data) {
  data.insert(data.begin(), {{"Version", {101}},
                             {"Name", {""}},
                             {"MappingInformationType", {mapping}},
                             {"ReferenceInformationType", {reference}}});
  return {kind, {0}, std::move(data)};
}

std::int64_t add_geometry(FbxBuilder& fbx, const Mesh& mesh, const std::string& name) {
  std::vector<double> places;
  std::vector<double> normals;
  std::vector<double> uvs;
  for (const Vertex& vertex : mesh.vertices) {
    for (const float part : vertex.position) places.push_back(part / kFbxMetresPerUnit);
    normals.insert(normals.end(), vertex.normal.begin(), vertex.normal.end());
    uvs.insert(uvs.end(), {vertex.uv.x(), 1.0 - vertex.uv.y()});
  }
  std::vector<int> corners;
  std::vector<int> polygons;
  for (const auto& [a, b, c] : mesh.triangles) {
    corners.insert(corners.end(), {a, b, c});
    polygons.insert(polygons.end(), {a, b, -1 - c});
  }
  std::vector<int> slots;
  for (int slot = 0; slot < size_of(mesh.materials); ++slot)
    slots.insert(slots.end(), mesh.materials[slot].triangles, slot);
  FbxDraft layer{"Layer", {0}, {{"Version", {100}}}};
  for (const char* kind : {"LayerElementNormal", "LayerElementUV", "LayerElementMaterial"})
    layer.children.push_back({"LayerElement", {}, {{"Type", {kind}}, {"TypedIndex", {0}}}});
  return fbx.add(
      "Geometry", name, "Geometry", "Mesh",
      {{"GeometryVersion", {124}},
       {"Vertices", {places}},
       {"PolygonVertexIndex", {polygons}},
       layer_element("LayerElementNormal", "ByVertice", "Direct", {{"Normals", {normals}}}),
       layer_element("LayerElementUV", "ByPolygonVertex", "IndexToDirect",
                     {{"UV", {uvs}}, {"UVIndex", {corners}}}),
       layer_element("LayerElementMaterial", "ByPolygon", "IndexToDirect", {{"Materials", {slots}}}),
       layer});
}

/// Embeds the image. Returns the texture's id, or 0 where it is lost.
std::int64_t add_texture(FbxBuilder& fbx, const Mesh& mesh, const std::string& texture,
                         const std::string& name, Notes& notes) {
  const std::optional<Image> image = texture_image(mesh, texture, notes);
  if (!image) return 0;
  const std::string file = name + (image->mime_type == "image/png" ? ".png" : ".jpg");
  const std::int64_t video =
      fbx.add("Video", name, "Video", "Clip",
              {{"Type", {"Clip"}},
               {"Properties70", {}, {fbx_property("Path", "KString", "XRefUrl", "", {file})}},
               {"UseMipMap", {0}},
               {"Filename", {file}},
               {"RelativeFilename", {file}},
               {"Content", {FbxField(image->bytes, 'R')}}});
  const std::int64_t id = fbx.add("Texture", name, "Texture", "",
                                  {{"Type", {"TextureVideoClip"}},
                                   {"Version", {202}},
                                   {"TextureName", {name}},
                                   {"Media", {name}},
                                   {"FileName", {file}},
                                   {"RelativeFilename", {file}}});
  fbx.connect(video, id);
  return id;
}

void add_materials(FbxBuilder& fbx, const Mesh& mesh, std::int64_t model, Notes& notes) {
  std::map<std::string, std::int64_t> textures;
  for (const Material& material : mesh.materials) {
    const auto& colour = material.colour;
    const std::int64_t id =
        fbx.add("Material", material.name, "Material", "",
                {{"Version", {102}},
                 {"ShadingModel", {"lambert"}},
                 {"MultiLayer", {0}},
                 {"Properties70",
                  {},
                  {fbx_property("DiffuseColor", "Color", "", "A",
                                {double{colour[0]}, double{colour[1]}, double{colour[2]}}),
                   fbx_property("Opacity", "double", "Number", "", {double{colour[3]}})}}});
    fbx.connect(id, model);
    const auto [texture, is_new] = textures.try_emplace(material.texture, 0);
    if (is_new)
      texture->second = add_texture(fbx, mesh, material.texture, fmt::format("texture{}", id), notes);
    if (texture->second != 0) fbx.connect(texture->second, id, "DiffuseColor");
  }
}

std::int64_t add_blend_shape(FbxBuilder& fbx, const MorphTarget& target, const std::string& name) {
  std::vector<double> offsets;
  for (const Vec3& offset : target.offsets) {
    for (const float part : offset) offsets.push_back(part / kFbxMetresPerUnit);
  }
  const std::int64_t channel =
      fbx.add("Deformer", name, "SubDeformer", "BlendShapeChannel",
              {{"Version", {100}},
               {"Properties70", {}, {fbx_property(kFbxShapeWeight, "Number", "", "A", {0.0})}},
               {kFbxShapeWeight, {0.0}},
               {"FullWeights", {std::vector{100.0}}}});
  fbx.connect(fbx.add("Geometry", name, "Geometry", "Shape",
                      {{"Version", {100}},
                       {"Indexes", {target.vertices}},
                       {"Vertices", {offsets}},
                       {"Normals", {std::vector<double>(offsets.size())}}}),
              channel);
  return channel;
}

std::vector<std::int64_t> add_blend_shapes(FbxBuilder& fbx, const Mesh& mesh, std::int64_t geometry) {
  std::vector<std::int64_t> channels;
  std::int64_t deformer = 0;
  std::set<std::string> names;
  for (const MorphTarget& target : mesh.morph_targets) {
    channels.push_back(0);
    if (target.vertices.empty()) continue;
    if (deformer == 0) {
      deformer = fbx.add("Deformer", "Expressions", "Deformer", "BlendShape", {{"Version", {100}}});
      fbx.connect(deformer, geometry);
    }
    // Players find a shape by its name.
    std::string name = printable(target.name);
    while (!names.insert(name).second) name += fmt::format("_{}", channels.size());
    channels.back() = add_blend_shape(fbx, target, name);
    fbx.connect(channels.back(), deformer);
  }
  return channels;
}

}  // namespace

Affine fbx_bind_matrix(const RigNode& node) {
  return Eigen::Translation3d(node.position.cast<double>() / kFbxMetresPerUnit) *
         node.rotation.cast<double>().normalized() * Eigen::Scaling(double{node.scale});
}

FbxSkinIds add_fbx_skin(FbxBuilder& fbx, const Rig& rig, const std::vector<std::int64_t>& ids,
                        const std::string& name, Notes& notes) {
  const Mesh& mesh = *rig.mesh;
  const std::int64_t model =
      fbx.add("Model", name, "Model", "Mesh",
              {{"Version", {232}},
               {"Properties70", {}, {fbx_property("DefaultAttributeIndex", "int", "Integer", "", {0})}},
               {"Shading", {FbxField::flag(true)}},
               {"Culling", {"CullingOff"}}});
  fbx.connect(model, 0);
  const std::int64_t geometry = add_geometry(fbx, mesh, name);
  fbx.connect(geometry, model);
  add_materials(fbx, mesh, model, notes);

  std::vector<std::pair<std::vector<int>, std::vector<double>>> moved(rig.nodes.size());
  for (int index = 0; index < size_of(mesh.vertices); ++index) {
    const Vertex& vertex = mesh.vertices[index];
    for (int slot = 0; slot < kInfluences; ++slot) {
      if (vertex.weights[slot] == 0) continue;
      moved[vertex.nodes[slot]].first.push_back(index);
      moved[vertex.nodes[slot]].second.push_back(vertex.weights[slot]);
    }
  }
  const std::int64_t skin =
      fbx.add("Deformer", name, "Deformer", "Skin", {{"Version", {101}}, {"Link_DeformAcuracy", {50.0}}});
  fbx.connect(skin, geometry);
  for (std::size_t node = 0; node < moved.size(); ++node) {
    if (moved[node].first.empty()) continue;
    const Affine bind = fbx_bind_matrix(rig.nodes[node]);
    const std::int64_t cluster = fbx.add("Deformer", rig.nodes[node].name, "SubDeformer", "Cluster",
                                         {{"Version", {100}},
                                          {"UserData", {"", ""}},
                                          {"Indexes", {moved[node].first}},
                                          {"Weights", {moved[node].second}},
                                          {"Transform", {bind.inverse()}},
                                          {"TransformLink", {bind}}});
    fbx.connect(cluster, skin);
    fbx.connect(ids[node], cluster);
  }
  return {model, add_blend_shapes(fbx, mesh, geometry)};
}

}  // namespace posebake
