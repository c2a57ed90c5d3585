#include "posebake/formats/fbx/deformers.hpp"

#include "posebake/core/error.hpp"

namespace posebake {

std::vector<FbxBlendShape> fbx_blend_shapes(const FbxDocument& file, FbxDocument::Object geometry) {
  std::vector<FbxBlendShape> found;
  for (const FbxDocument::Object deformer : file.children(geometry, "Deformer")) {
    if (deformer->value(2).text() != "BlendShape") continue;
    const std::string prefix = fbx_name(*deformer) + '.';
    for (const FbxDocument::Object channel : file.children(deformer, "Deformer")) {
      if (found.size() == kMaxFbxBlendShapes)
        fail("a mesh has more blend shapes than the limit of {}", kMaxFbxBlendShapes);
      found.push_back({fbx_name(*channel), channel, file.children(channel, "Geometry")});
      auto& [name, own, shapes] = found.back();
      // A program that saved the file again may have renamed the deformer, but not the shape.
      if (name.starts_with(prefix)) {
        name.erase(0, prefix.size());
      } else if (!shapes.empty() && name.ends_with('.' + fbx_name(*shapes.back()))) {
        name = fbx_name(*shapes.back());
      }
    }
  }
  return found;
}

std::vector<FbxDocument::Object> fbx_clusters(const FbxDocument& file, FbxDocument::Object geometry) {
  for (const FbxDocument::Object skin : file.children(geometry, "Deformer")) {
    if (skin->value(2).text() == "Skin") return file.children(skin, "Deformer");
  }
  return {};
}

}  // namespace posebake
