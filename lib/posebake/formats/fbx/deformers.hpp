// What changes the shape of a mesh in an FBX: its skin and its blend shapes.
#pragma once

#include "posebake/formats/fbx/document.hpp"

namespace posebake {

/// The property of a blend shape that holds its weight, from 0 to 100.
inline constexpr const char* kFbxShapeWeight = "DeformPercent";

inline constexpr std::size_t kMaxFbxBlendShapes = 4096;

struct FbxBlendShape {
  std::string name;  ///< Without that of its deformer, which Maya puts in front.
  FbxDocument::Object channel;
  std::vector<FbxDocument::Object> shapes;  ///< Those in between come before the full one.
};

/// Throws if there are more than kMaxFbxBlendShapes.
std::vector<FbxBlendShape> fbx_blend_shapes(const FbxDocument& file, FbxDocument::Object geometry);

/// One for each joint of a mesh's skin. Empty for a rigid mesh.
std::vector<FbxDocument::Object> fbx_clusters(const FbxDocument& file, FbxDocument::Object geometry);

}  // namespace posebake
