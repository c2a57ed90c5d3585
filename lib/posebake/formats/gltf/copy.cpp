#include "posebake/formats/gltf/copy.hpp"

#include <set>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/targets.hpp"
#include "posebake/formats/rigs/skin.hpp"

namespace posebake {
namespace {

/// Adds every number at or below the place that `pointer` names in `item`.
void add_indices(const Json& item, const char* pointer, std::set<int>& indices) {
  for (const Json& index : item.value(Json::json_pointer(pointer), Json()).flatten()) {
    if (index.is_number_integer()) indices.insert(index.get<int>());
  }
}

/// Returns the buffer views of the meshes and skins. Every other accessor loses its data but keeps its place.
std::set<int> keep_mesh_accessors(Json& json) {
  const auto list = [](const Json& owner, const char* key) { return owner.value(key, Json::array()); };
  std::set<int> accessors;
  std::set<int> views;
  for (const Json& mesh : list(json, "meshes")) {
    for (const Json& primitive : list(mesh, "primitives")) {
      for (const char* part : {"/attributes", "/indices", "/targets"})
        add_indices(primitive, part, accessors);
      add_indices(primitive, "/extensions/KHR_draco_mesh_compression/bufferView", views);
    }
  }
  for (const Json& skin : list(json, "skins")) add_indices(skin, "/inverseBindMatrices", accessors);
  for (const Json& node : list(json, "nodes"))
    add_indices(node, "/extensions/EXT_mesh_gpu_instancing/attributes", accessors);
  for (int index = 0; index < size_of(json["accessors"]); ++index) {
    Json& accessor = json["accessors"][index];
    if (!accessors.contains(index)) {
      for (const char* key : {"bufferView", "byteOffset", "sparse", "min", "max"}) accessor.erase(key);
    }
    for (const char* part : {"/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"})
      add_indices(accessor, part, views);
  }
  return views;
}

/// A texture's extension may name a kind of image that posebake does not decode.
Image embeddable_image(std::string_view bytes) {
  struct Kind {
    std::size_t place;
    std::string_view signature;
    const char* mime_type;
  };
  for (const Kind& kind :
       {Kind{8, "WEBPVP8", "image/webp"}, Kind{0, "\xABKTX 20\xBB\r\n\x1A\n", "image/ktx2"},
        Kind{4, "ftypavif", "image/avif"}}) {
    if (bytes.substr(std::min(kind.place, bytes.size())).starts_with(kind.signature))
      return {std::string(bytes), kind.mime_type};
  }
  return portable_image(std::string(bytes));
}

void embed_images(GlbBuilder& glb, const GltfDocument& source, Notes& notes) {
  std::size_t total = 0;
  for (int index = 0; index < size_of(gltf_list(source.json, "images")); ++index) {
    Image own;
    try {
      if (total > kMaxModelBytes) fail("the textures have more bytes than the limit of {}", kMaxModelBytes);
      const std::string bytes = source.image_bytes(index);
      total += bytes.size();
      own = embeddable_image(bytes);
    } catch (const Error& error) {
      const std::string path = source.image_path(index);
      notes.push_back(
          lost_texture(source.path, path.empty() ? fmt::format("image {}", index) : path, error.what()));
      own = {png_of("\xFF\xFF\xFF", 1, 1, 3), "image/png"};  // Its materials still need one.
    }
    const std::size_t view = glb.add_view(own.bytes);
    glb.json["images"][index].erase("uri");
    glb.json["images"][index].update({{"bufferView", view}, {"mimeType", own.mime_type}});
  }
}

}  // namespace

void copy_skeleton(GlbBuilder& glb, const GltfDocument& source) {
  for (const Json& node : source.json.at("nodes")) {
    Json& copy = glb.json["nodes"].emplace_back(Json::object());
    for (const char* key : {"name", "children", "matrix", "translation", "rotation", "scale"}) {
      if (node.contains(key)) copy[key] = node[key];
    }
  }
  for (const Json& skin : gltf_list(source.json, "skins")) {
    Json copy{{"joints", gltf_list(skin, "joints")}};
    for (const char* key : {"name", "skeleton"}) {
      if (skin.contains(key)) copy[key] = skin[key];
    }
    if (const int accessor = gltf_int(skin, "inverseBindMatrices"); accessor >= 0) {
      const Grid<float> binds = source.read(accessor, 16);
      ByteWriter values;
      for (const float value : binds.cells()) values.put(value);
      copy["inverseBindMatrices"] = glb.add_accessor(values, binds.rows(), "MAT4");
    }
    glb.json["skins"].push_back(std::move(copy));
  }
}

void copy_document(GlbBuilder& glb, const GltfDocument& source, Notes& notes) {
  glb.json = source.json;
  glb.json.erase("animations");
  if (const int count = size_of(gltf_list(source.json, "animations")); count > 0)
    notes.push_back({"write", "left_out", counted(count, "animation") + " of the avatar left out", count});
  // The face that an earlier take left on a node of its own is no part of this one.
  for (Json& node : glb.json["nodes"]) {
    if (gltf_part(node, "extras", kFaceProperty) == true) node["extras"].erase(kFaceProperty);
  }
  const std::set<int> used = keep_mesh_accessors(glb.json);
  // The views keep their places too. One may not be empty, so those that are not used share a zero.
  const Json blank{{"buffer", 0}, {"byteOffset", glb.append(std::string(1, '\0'))}, {"byteLength", 1}};
  for (int index = 0; index < size_of(gltf_list(source.json, "bufferViews")); ++index) {
    Json& view = glb.json["bufferViews"][index];
    if (used.contains(index)) {
      view.update({{"buffer", 0}, {"byteOffset", glb.append(source.view_bytes(index))}});
    } else {
      view = blank;
    }
  }
  embed_images(glb, source, notes);
}

}  // namespace posebake
